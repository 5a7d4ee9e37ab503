import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';

export const STATE_FOLDER = join(homedir(), '.session-companion');
/** A copy of this program, so that hooks go on working when the package is moved or removed. */
export const INSTALLED_PROGRAM = join(STATE_FOLDER, 'session-companion.cjs');
export const LOG_FILE = join(STATE_FOLDER, 'relay.log');

/**
 * Makes the state folder the working folder, and returns the hook socket's path from there. A
 * socket's path holds only about 100 bytes, which a long home folder would use up.
 */
export function enterSocketFolder(): string {
  process.chdir(STATE_FOLDER);
  return process.platform === 'win32'
    ? `\\\\.\\pipe\\session-companion-${userInfo().username}`
    : 'hooks.sock';
}
