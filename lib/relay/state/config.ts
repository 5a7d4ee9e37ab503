import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { readJson, writeJson } from './files';
import { STATE_FOLDER } from './paths';

const FILE = join(STATE_FOLDER, 'config.json');

const ExtensionFolderSchema = v.object({
  path: v.string(),
  /** `setup` made the folder, so `uninstall` removes it. */
  isOwn: v.boolean(),
});

export type ExtensionFolder = v.InferOutput<typeof ExtensionFolderSchema>;

const ConfigSchema = v.looseObject({
  version: v.literal(1),
  /** By agent id, the profiles that `setup` or `install` saw. */
  profiles: v.optional(v.record(v.string(), v.array(v.string())), {}),
  /** The ids of the agents of which a browser has seen a session. */
  seenAgents: v.optional(v.array(v.string()), []),
  extension: v.optional(ExtensionFolderSchema),
  /** Absent until the person has answered. */
  startsAtLogin: v.optional(v.boolean()),
});

/** What `setup` saw and made, so that a relay started from any shell behaves the same. */
export type Config = v.InferOutput<typeof ConfigSchema>;

export function readConfig(): Config {
  return readJson(FILE, ConfigSchema) ?? v.parse(ConfigSchema, { version: 1 });
}

function isUnreadable(): boolean {
  return existsSync(FILE) && !readJson(FILE, ConfigSchema);
}

/** Without the file, a command would miss the user's other profiles and their extension folder. */
export function checkConfig(): void {
  if (isUnreadable()) {
    throw new Error(
      `${FILE} is damaged, or from a newer version. Mend it, or delete it to forget your profiles and extension folder.`,
    );
  }
}

/** Leaves an unreadable file as it is, for the user to mend. */
export function updateConfig(change: Partial<Config>): void {
  if (!isUnreadable()) writeJson(FILE, { ...readConfig(), ...change });
}
