import { join } from 'node:path';
import { installProgram } from '../install';

/** Kilo is a fork of OpenCode 1. Its name replaces OpenCode's in files, variables and the user name. */
export type Program = 'opencode' | 'kilo';

// `opencode-ai` and `@kilocode/cli` are wrappers that install these, several at a time.
const PACKAGES = {
  opencode: { prefix: 'opencode', version: '1.19.5' },
  kilo: { prefix: '@kilocode/cli', version: '7.7.9' },
};

export function binaryOf(program: Program): string {
  const { prefix, version } = PACKAGES[program];
  const windows = process.platform === 'win32';
  const name = `${prefix}-${windows ? 'windows' : process.platform}-${process.arch}`;
  return join(installProgram(name, version), name, 'bin', windows ? `${program}.exe` : program);
}
