// Claude Code keeps a file for each running session. It is undocumented, so all that is read here
// only makes things sooner or fuller: without it, the hooks alone decide.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { isSameProcess } from '../platform/process';
import { readJson } from '../state/files';

const text = v.fallback(v.optional(v.string()), undefined);

const StatusSchema = v.object({
  pid: v.number(),
  procStart: text,
  sessionId: v.string(),
  cwd: v.string(),
  startedAt: v.number(),
  entrypoint: text,
  name: text,
  nameSource: text,
  /** `idle`, `shell` (no turn, but a command runs in the background), `busy` or `waiting`. */
  status: v.string(),
  waitingFor: text,
  updatedAt: v.optional(v.number()),
  statusUpdatedAt: v.number(),
});

export type Status = v.InferOutput<typeof StatusSchema>;

export function statusFolder(profile: string): string {
  return join(profile, 'sessions');
}

/** The process that a file in the status folder is about. */
export function pidOf(file: string): number | undefined {
  return /^\d+\.json$/.test(file) ? Number.parseInt(file, 10) : undefined;
}

export function statusPids(profile: string): number[] {
  const folder = statusFolder(profile);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((file) => pidOf(file) ?? []);
}

export function readStatus(profile: string, pid: number): Status | undefined {
  return readJson(join(statusFolder(profile), `${pid}.json`), StatusSchema);
}

/** A process that was killed leaves its file behind, and its id may be given to another. */
export function isLive({ pid, procStart, startedAt }: Status): boolean {
  return isSameProcess(pid, procStart, startedAt);
}
