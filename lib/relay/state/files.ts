import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import stubbornFs from 'stubborn-fs';
import * as v from 'valibot';

/** Windows refuses to replace a file while a reader or a virus scanner has it open. */
const renameSync = stubbornFs.retry.renameSync({ timeout: 2_000 });

/** Creates a folder that only its owner can enter, or makes it so. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true });
  chmodSync(path, 0o700);
}

/** Replaces a file in one step, so that another process never reads half of it. */
export function writePrivateFile(path: string, content: string | Uint8Array, mode = 0o600): void {
  const staging = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(staging, content, { mode });
  renameSync(staging, path);
}

export function writeJson(path: string, value: object): void {
  writePrivateFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Nothing if the file is missing or is not of this shape. */
export function readJson<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
): v.InferOutput<Schema> | undefined {
  try {
    return v.parse(schema, JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
