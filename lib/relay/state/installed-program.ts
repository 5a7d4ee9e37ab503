import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { makePrivateFolder, writePrivateFile } from './files';
import { INSTALLED_PROGRAM, STATE_FOLDER } from './paths';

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
}
