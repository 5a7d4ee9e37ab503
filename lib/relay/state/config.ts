import { join } from 'node:path';
import * as v from 'valibot';
import { readJson, writeJson } from './files';
import { STATE_FOLDER } from './paths';

const FILE = join(STATE_FOLDER, 'config.json');

const ConfigSchema = v.looseObject({
  version: v.literal(1),
  /** By agent id, the profiles that `setup` or `install` saw. */
  profiles: v.optional(v.record(v.string(), v.array(v.string())), {}),
});

/** What `setup` saw and made, so that a relay started from any shell behaves the same. */
export type Config = v.InferOutput<typeof ConfigSchema>;

export function readConfig(): Config {
  return readJson(FILE, ConfigSchema) ?? { version: 1, profiles: {} };
}

export function updateConfig(change: Partial<Config>): void {
  writeJson(FILE, { ...readConfig(), ...change });
}
