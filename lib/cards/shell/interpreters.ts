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
const OTHER = /^(python|py|node|deno|bun|ruby|perl|php|lua|osascript)$/;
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

function otherProgram(args: string[]): Program {
  // After a lone dash, the words are the program's own.
  const own = args.includes('-') ? args.slice(0, args.indexOf('-')) : args;
  return { language: 'other', file: fileOf(skipOptions(own.filter((arg) => arg !== 'run'))) };
}

/** The program that a command runs, if the command is an interpreter. */
export function programOf([name = '', ...args]: string[]): Program | undefined {
  if (SHELL.test(name)) return shellProgram(args);
  if (/^(powershell|pwsh|iex|invoke-expression)$/.test(name)) return powerShellProgram(args);
  return OTHER.test(name) ? otherProgram(args) : undefined;
}
