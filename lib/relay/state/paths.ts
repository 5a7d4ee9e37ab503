import { homedir } from 'node:os';
import { join } from 'node:path';

export const STATE_FOLDER = join(homedir(), '.session-companion');
/** A copy of this program, so that hooks go on working when the package is moved or removed. */
export const INSTALLED_PROGRAM = join(STATE_FOLDER, 'session-companion.cjs');
export const LOG_FILE = join(STATE_FOLDER, 'relay.log');
