import { join } from 'node:path';
import * as v from 'valibot';
import { hashOf } from '@/lib/protocol/relay';
import { readJson, writeJson } from '../state/files';

const MAX_DISMISSALS = 200;
const FileSchema = v.object({ version: v.literal(1), hashes: v.array(v.string()) });

export interface Dismissals {
  has(key: string): boolean;
  add(key: string): unknown;
}

/**
 * The questions and plans that a person put away. Codex is never told of that, so without this
 * file a relay that restarts would ask them again.
 */
export function dismissalsIn(folder: string): Dismissals {
  const path = join(folder, 'codex-dismissed.json');
  const read = (): string[] => readJson(path, FileSchema)?.hashes ?? [];
  return {
    has: (key) => read().includes(hashOf(key)),
    add: (key) =>
      writeJson(path, { version: 1, hashes: [...read(), hashOf(key)].slice(-MAX_DISMISSALS) }),
  };
}
