import type { FileChange } from './request';

export interface CommandRun {
  command: string;
  failed: boolean;
}

/** What one turn did, sub-agents included, as the agent's own record tells it. */
export interface TurnWork {
  /** Oldest first. A file that was changed several times may have an entry for each change. */
  changes: FileChange[];
  commands: CommandRun[];
  /** Changed files whose diffs are left out, because the turn's changes are too large. */
  omitted: string[];
}

/** Names a session's latest turn, which is the only one whose work is asked for. */
export interface TurnRef {
  sessionId: string;
  /** The `lastTurn` that the driver reported for it. */
  lastTurn?: string;
  startedAt?: number;
  endedAt: number;
}

export type WorkResult = { work: TurnWork } | { error: string };

/** Of the diffs of one turn together. */
export const MAX_WORK_CHARACTERS = 8 * 2 ** 20;

function sizeOf(change: FileChange): number {
  if (change.type === 'patch') return change.patch.length;
  return (change.before?.length ?? 0) + change.after.length;
}

/** Keeps the files whose diffs fit the limit whole, and names the others. */
export function turnWork(changes: FileChange[], commands: CommandRun[]): TurnWork {
  const sizes = new Map<string, number>();
  for (const change of changes) {
    sizes.set(change.path, (sizes.get(change.path) ?? 0) + sizeOf(change));
  }
  const omitted = new Set<string>();
  let room = MAX_WORK_CHARACTERS;
  for (const [path, size] of sizes) {
    if (size <= room) room -= size;
    else omitted.add(path);
  }
  const kept = changes.filter(({ path }) => !omitted.has(path));
  return { changes: kept, commands, omitted: [...omitted] };
}

/** A file that was written whole, where the record lacks its earlier text. */
export function overwritten(path: string, text: string): FileChange {
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  const note = 'The whole file was written. What it held before was not recorded.';
  const hunk = [`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)];
  return { type: 'patch', path, patch: `${[note, ...hunk].join('\n')}\n` };
}
