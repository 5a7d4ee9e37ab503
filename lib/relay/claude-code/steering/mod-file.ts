import { join } from 'node:path';
import { STATE_FOLDER } from '../../state/paths';
import source from './mod.ts?raw';

export const MOD_SOCKET = 'claude-code';

/** A mod cannot check who listens on a pipe of Windows, where another user could pose as the relay. */
export const HAS_MOD = process.platform !== 'win32';

/** The mod's text, for the plugin's folder. */
export function modSource(): string {
  const path = JSON.stringify(join(STATE_FOLDER, `${MOD_SOCKET}.sock`));
  return source.replace("'<socket>'", () => path);
}
