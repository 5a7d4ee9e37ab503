import { join } from 'node:path';
import { modulesOf, PROGRAMS } from '../programs';

/** Kilo is a fork of OpenCode 1. Its name replaces OpenCode's in files, variables and the user name. */
export type Program = 'opencode' | 'kilo';

export function binaryOf(program: Program): string {
  const file = process.platform === 'win32' ? `${program}.exe` : program;
  return join(modulesOf(program), PROGRAMS[program].name, 'bin', file);
}
