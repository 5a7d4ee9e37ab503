// Chrome ties an unpacked extension's data to its folder's path, so the folder must never move.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as v from 'valibot';
import { type ExtensionFolder, readConfig, updateConfig } from './config';
import { readJson, writePrivateFile } from './files';
import { STATE_FOLDER } from './paths';

const DEFAULT_FOLDER: ExtensionFolder = { path: join(STATE_FOLDER, 'extension'), isOwn: true };
const OwnManifestSchema = v.object({ name: v.literal('Session Companion'), version: v.string() });

/** Nothing if the folder does not hold this extension. */
export function extensionVersionIn(folder: string): string | undefined {
  return readJson(join(folder, 'manifest.json'), OwnManifestSchema)?.version;
}

export function extensionFolder(): ExtensionFolder {
  return readConfig().extension ?? DEFAULT_FOLDER;
}

/** Keeps the extension in `path` from now on. It must be new, empty or an earlier copy. */
export function chooseExtensionFolder(path: string): void {
  if (path === extensionFolder().path) return;
  const isNew = !existsSync(path);
  if (!isNew && !statSync(path).isDirectory()) throw new Error(`${path} is not a folder.`);
  if (!isNew && readdirSync(path).length > 0 && !extensionVersionIn(path)) {
    throw new Error(
      `${path} holds other files. Name the folder that chrome://extensions shows under “Loaded from”, or a new one.`,
    );
  }
  updateConfig({ extension: { path, isOwn: isNew || path === DEFAULT_FOLDER.path } });
}

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return entries.filter((entry) => statSync(join(folder, entry)).isFile());
}

/** Copies the package's extension. The installed program has none beside it, and changes nothing. */
export function installExtension(): void {
  const source = resolve(__dirname, '../chrome-mv3');
  const { path, isOwn } = extensionFolder();
  if (!extensionVersionIn(source) || source === path) return;
  const files = filesIn(source);
  for (const file of files) writePrivateFile(join(path, file), readFileSync(join(source, file)));
  // A folder that the user made may hold files of theirs.
  const outdated = isOwn ? filesIn(path).filter((file) => !files.includes(file)) : [];
  for (const file of outdated) rmSync(join(path, file));
}
