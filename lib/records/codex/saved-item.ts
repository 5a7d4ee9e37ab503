import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';

/** `CommandExecution` and `user_shell` become `commandExecution` and `userShell`. */
function camelCase(name: unknown): string | undefined {
  return asString(name)
    ?.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())
    .replace(/^./, (letter) => letter.toLowerCase());
}

/** As the terminal shows it: without the shell that it was handed to. */
export function commandText(command: unknown): string {
  const words = asArray(command);
  const isScript = words.length === 3 && /^-(l?c|Command)$/.test(String(words[1]));
  return asString(command) ?? (isScript ? String(words[2]) : words.join(' '));
}

function changesOf(changes: unknown): JsonRecord[] {
  return Object.entries(asRecord(changes)).map(([path, change]) => {
    const { type, unified_diff: patch, content, move_path } = asRecord(change);
    return { path, diff: patch ?? content, kind: { type, move_path } };
  });
}

/** An item of a rollout, in the shape in which Codex's daemon sends the same item. */
export function itemOf(saved: JsonRecord): JsonRecord {
  const fields = Object.entries(saved).map(([key, value]) => [camelCase(key), value]);
  const { secs, nanos } = asRecord(saved.duration);
  const seconds = asNumber(secs);
  return {
    ...Object.fromEntries(fields),
    type: camelCase(saved.type),
    source: camelCase(saved.source),
    summary: saved.summary_text,
    command: saved.command && commandText(saved.command),
    cwd: asString(saved.cwd)?.replace(/^file:\/\//, ''),
    changes: saved.changes && changesOf(saved.changes),
    durationMs: seconds === undefined ? undefined : seconds * 1000 + (asNumber(nanos) ?? 0) / 1e6,
  };
}
