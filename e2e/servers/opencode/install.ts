import { join } from 'node:path';
import { installProgram } from '../install';

const VERSION = '1.19.5';

export function opencodeBinary(): string {
  const windows = process.platform === 'win32';
  // `opencode-ai` is a wrapper that installs these, several at a time.
  const name = `opencode-${windows ? 'windows' : process.platform}-${process.arch}`;
  return join(installProgram(name, VERSION), name, 'bin', windows ? 'opencode.exe' : 'opencode');
}
