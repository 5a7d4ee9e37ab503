import { skipOptions } from './words';

/** Where an interpreter takes its program from. With neither `code` nor `file`, it is stdin. */
export interface Program {
  language: 'sh' | 'powershell' | 'other';
  code?: string;
  file?: string;
  /** The code is given in Base64. */
  isEncoded?: boolean;
}

const SHELL = /^((ba|da|a|z|k|c|tc|fi)?sh|source|\.)$/;
const OTHER =
  /^(python|pypy|py|node|nodejs|tsx|ts-node|deno|bun|ruby|perl|php|lua|rscript|julia|osascript)$/;
const POWERSHELL_VALUED = /^-(ex\w*|ep|w|wi\w*|wo\w*|wd|v\w*|[io]\w*format)$/i;

function fileOf([operand]: string[]): string | undefined {
  return operand === '/dev/stdin' ? undefined : operand;
}

function shellProgram(args: string[]): Program {
  const operands = skipOptions(args, /^(-[a-z]*o|-O|--rcfile)$/);
  const options = args.slice(0, args.length - operands.length);
  const has = (option: RegExp): boolean => options.some((it) => option.test(it));
  if (has(/^-[a-z]*c[a-z]{0,4}$/)) return { language: 'sh', code: operands[0] ?? '' };
  return { language: 'sh', file: has(/^-[a-z]*s$/) ? undefined : fileOf(operands) };
}

function powerShellProgram(args: string[]): Program {
  const language = 'powershell';
  const operands = skipOptions(args, POWERSHELL_VALUED);
  const last = args[args.length - operands.length - 1] ?? '';
  if (/^-(e|ec|en\w*)$/i.test(last)) return { language, code: operands[0], isEncoded: true };
  if (/^-f(ile)?$/i.test(last) || /^\S+\.ps1$/i.test(operands[0] ?? ''))
    return { language, file: operands[0] };
  return { language, code: operands.join(' ') || undefined };
}

function otherProgram(name: string, args: string[]): Program {
  const isPython = name.startsWith('py');
  const codeOption = isPython
    ? /^-[A-Za-z]{0,3}c$/
    : name === 'php'
      ? /^-r$/
      : /^(-[a-z]{0,3}[eE]|-p|--eval|--print|eval)$/;
  const joined = args.flatMap((arg) => /^--(?:eval|print)=(.*)/s.exec(arg)?.[1] ?? []);
  const code = [...joined, ...args.filter((_, index) => codeOption.test(args[index - 1] ?? ''))];
  if (code.length > 0) return { language: 'other', code: code.join('\n') };
  // A module is a program of its own, whether or not a space precedes its name.
  const module = isPython && args.find((arg) => /^-m\w/.test(arg));
  if (module) return { language: 'other', file: module };
  // After a lone dash, the words are the program's own.
  const own = args.includes('-') ? args.slice(0, args.indexOf('-')) : args;
  return { language: 'other', file: fileOf(skipOptions(own.filter((arg) => arg !== 'run'))) };
}

/** The program that a command runs, if the command is an interpreter. */
export function programOf([name = '', ...args]: string[]): Program | undefined {
  if (SHELL.test(name)) return shellProgram(args);
  if (/^(powershell|pwsh|iex|invoke-expression)$/.test(name)) return powerShellProgram(args);
  if (/^[gm]?awk$/.test(name))
    return { language: 'other', code: skipOptions(args, /^-[Fv]$/)[0] ?? '' };
  if (/^(rails|rake)$/.test(name) && /^r(unner)?$/.test(args[0] ?? ''))
    return { language: 'other', code: args.at(-1) };
  return OTHER.test(name) ? otherProgram(name, args) : undefined;
}
