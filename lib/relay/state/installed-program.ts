import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { launcherOf } from '../platform/node-command';
import { makePrivateFolder, writePrivateFile } from './files';
import { INSTALLED_PROGRAM, STATE_FOLDER } from './paths';

export const LAUNCHER = launcherOf(INSTALLED_PROGRAM);

/** The whole program is one bundled file. */
function ownCode(): Buffer {
  return readFileSync(__filename);
}

export function buildId(): string {
  return createHash('sha256').update(ownCode()).digest('hex').slice(0, 12);
}

export function installProgram(): void {
  makePrivateFolder(STATE_FOLDER);
  writePrivateFile(INSTALLED_PROGRAM, ownCode());
  writePrivateFile(LAUNCHER.path, LAUNCHER.content, 0o700);
}
