/** A file that a command line names, and what the command does to it. */
export interface FileUse {
  path: string;
  mode: 'reads' | 'writes' | 'removes';
}

const READERS =
  /^(cat|bat|head|tail|less|more|nl|cut|sort|diff|base64|xxd|od|strings|tar|zip|source|\.|type|gc|get-content)$/;
/** Their first operand is a pattern or a program. */
const FILTERS = /^([ef]?grep|rg|ag|g?sed|g?awk|jq|yq|perl)$/;
const WRITERS =
  /^(tee|touch|sponge|(set|add)-content|out-file|new-item|tee-object|chmod|chown|truncate)$/;
const COPIERS = /^(cp|scp|rsync|install|ln|copy|copy-item)$/;
const MOVERS = /^(mv|move|move-item)$/;
const REMOVERS = /^(g?rm|rmdir|unlink|remove-item|ri|del|erase|rd|rimraf|shred)$/;
/** Settings of git whose value is a program, or a folder of programs. */
const GIT_RUNS = /^(alias\.|core\.(hookspath|sshcommand|fsmonitor)|credential\..*helper|filter\.)/i;

function as(mode: FileUse['mode'], paths: string[]): FileUse[] {
  return paths.map((path) => ({ path, mode }));
}

function valuesOf(option: RegExp, args: string[]): string[] {
  return args.filter((_, index) => option.test(args[index - 1] ?? ''));
}

/** The files of the usual programs. What any other program does with its arguments is not known. */
export function filesOf([name = '', ...args]: string[]): FileUse[] {
  const operands = args.filter((arg) => arg && !/^(-|\/[a-z]$)/i.test(arg));
  const [sources, last] = [operands.slice(0, -1), operands.slice(-1)];
  if (READERS.test(name)) return as('reads', operands);
  if (WRITERS.test(name)) return as('writes', operands);
  if (REMOVERS.test(name)) return as('removes', operands);
  // The key with which a copy signs in is not among the files that it sends.
  const keys = name === 'scp' ? valuesOf(/^-i$/, args) : valuesOf(/^-e$/, args);
  if (COPIERS.test(name))
    return [
      ...as(
        'reads',
        sources.filter((path) => !keys.includes(path)),
      ),
      ...as('writes', last),
    ];
  if (MOVERS.test(name)) return as('writes', operands);
  if (FILTERS.test(name)) {
    const isInPlace = !/grep|rg|ag/.test(name) && args.some((arg) => /^-([a-z]?i|-in-p)/.test(arg));
    const scripts = valuesOf(/^-[a-z]?[eABCm]$|^--(glob|include|exclude)$/, args);
    const files = operands.filter((operand) => !scripts.includes(operand));
    return as(
      isInPlace ? 'writes' : 'reads',
      files.slice(args.includes('-e') || name === 'perl' ? 0 : 1),
    );
  }
  if (/^(curl|wget|iwr|invoke-webrequest)$/.test(name)) {
    const uploads = args.flatMap((arg) => /(?:^|=)@(.+)/.exec(arg)?.[1] ?? []);
    const output = name === 'wget' ? /^-[a-z]*O$/ : /^(-[a-zA-Z]*o|--output|-OutFile)$/;
    return [
      ...as('reads', [...uploads, ...valuesOf(/^-T$/, args)]),
      ...as('writes', valuesOf(output, args)),
    ];
  }
  if (name === 'dd')
    return as(
      'writes',
      args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []),
    );
  if (name === 'git' && operands[0] === 'add') return as('reads', operands.slice(1));
  if (name === 'git' && operands[0] === 'config' && sources.some((key) => GIT_RUNS.test(key)))
    return as('writes', [args.includes('--global') ? '~/.gitconfig' : '.git/config']);
  return [];
}
