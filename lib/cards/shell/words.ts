/** The last part of a path or an address. */
export function fileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** One spelling for a program, whatever its folder, case, extension or version. */
export function programName(word: string): string {
  return fileName(word)
    .toLowerCase()
    .replace(/^(@|npm:)|\.(exe|cmd|bat|com|[cm]?js)$|(?<=.)(@|==).*/g, '')
    .replace(/^(python|pypy|ruby|perl|php|mkfs)[\d.].*/, '$1');
}

/**
 * The words that follow a pattern such as `docker|podman volume rm`, if they begin with it.
 * Options may stand before a subcommand, each with a value or none.
 */
export function wordsAfter(pattern: string, [program, ...args]: string[]): string[] | undefined {
  const [programs, ...subcommands] = partsOf(pattern);
  if (!programs?.includes(program ?? '')) return undefined;
  let index = 0;
  for (const names of subcommands) {
    for (; !names.includes(args[index]?.toLowerCase() ?? ''); index++) {
      const isOption = /^[-+]/.test(args[index] ?? '') || /^-[^=]+$/.test(args[index - 1] ?? '');
      if (!isOption) return undefined;
    }
    index++;
  }
  return args.slice(index);
}

const patterns = new Map<string, string[][]>();

/** Every command of a script is tried against every pattern, so each is split only once. */
function partsOf(pattern: string): string[][] {
  const parts = patterns.get(pattern) ?? pattern.split(' ').map((names) => names.split('|'));
  patterns.set(pattern, parts);
  return parts;
}

/** The arguments from the first operand on. `valued` matches the options that take the next word. */
export function skipOptions(args: string[], valued?: RegExp): string[] {
  let index = 0;
  for (let arg = args[0]; arg?.startsWith('-'); arg = args[index]) {
    index += valued?.test(arg) ? 2 : 1;
    if (arg === '--') break;
  }
  return args.slice(index);
}
