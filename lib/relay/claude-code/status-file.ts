// Claude Code keeps a file for each running session. It is undocumented, so all that is read here
// only makes things sooner or fuller: without it, the hooks alone decide.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir, uptime } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { readJson } from '../state/files';

const StatusSchema = v.object({
  pid: v.number(),
  sessionId: v.string(),
  cwd: v.string(),
  startedAt: v.number(),
  name: v.optional(v.string()),
  nameSource: v.optional(v.string()),
  status: v.string(),
  waitingFor: v.optional(v.string()),
  statusUpdatedAt: v.number(),
});

export type Status = v.InferOutput<typeof StatusSchema>;

export function configFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
}

export function statusFolder(config = configFolder()): string {
  return join(config, 'sessions');
}

export function readStatus(folder: string, pid: number): Status | undefined {
  return readJson(join(folder, `${pid}.json`), StatusSchema);
}

/** A process that was killed leaves its file behind, and after a reboot its id is used again. */
export function runningStatuses(folder: string): Status[] {
  const bootedAt = Date.now() - uptime() * 1000;
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((file) => /^\d+\.json$/.test(file))
    .flatMap((file) => readStatus(folder, Number.parseInt(file, 10)) ?? [])
    .filter(({ pid, startedAt }) => startedAt > bootedAt && isRunning(pid));
}

/** A menu that the person opened, such as /config, is `waiting` too. */
export function isAsking(status: Status | undefined): boolean {
  return status?.status === 'waiting' && status.waitingFor !== 'dialog open';
}

/** A killed process that its parent has not collected, as tmux may fail to, still takes signals. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Changes when a key is pressed in a process's terminal. Linux only, and at most every 8 s. */
export function lastKeyTime(pid: number): number | undefined {
  try {
    return statSync(`/proc/${pid}/fd/0`).atimeMs;
  } catch {
    return undefined;
  }
}
