// A rollout is the JSONL file in which Codex records one thread.
import { createReadStream, existsSync, readdirSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import * as v from 'valibot';
import { asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { itemOf } from '@/lib/records/codex/saved-item';
import { sizeOf } from '../../core/jsonl-follower';
import { linesBefore } from '../../core/record-pages';
import { reasonOf } from '../facts';
import type { Fact } from '../state/fact';
import { ItemSchema } from '../wire';

const DAY_MS = 86_400_000;

function dayFolder(profile: string, time: number): string {
  const day = new Date(time);
  const parts = [day.getFullYear(), day.getMonth() + 1, day.getDate()];
  return join(profile, 'sessions', ...parts.map((part) => String(part).padStart(2, '0')));
}

/** A thread's id begins with the time of its creation, and its file is in that day's folder. */
export function findRollout(profile: string, threadId: string): string | undefined {
  const createdAt = Number.parseInt(threadId.replaceAll('-', '').slice(0, 12), 16);
  // Codex may have run in another time zone.
  return [0, -DAY_MS, DAY_MS]
    .map((shift) => dayFolder(profile, createdAt + shift))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .find((path) => path.endsWith(`-${threadId}.jsonl`));
}

/** What the first row says of the thread. */
export async function readHeader(path: string): Promise<JsonRecord> {
  const input = createReadStream(path);
  try {
    for await (const line of createInterface({ input }))
      return asRecord(asRecord(parseJson(line)).payload);
    return {};
  } finally {
    input.destroy();
  }
}

/** The rows before `end` that hold one of the `marks`, last first. Other rows are not parsed. */
export async function* rowsBefore(
  path: string,
  marks: string[],
  end = sizeOf(path),
): AsyncGenerator<JsonRecord> {
  if (end === 0) return;
  const file = await open(path);
  try {
    for await (const { text = '' } of linesBefore(file, end))
      if (marks.some((mark) => text.includes(mark))) yield asRecord(parseJson(text));
  } finally {
    await file.close();
  }
}

/** A rollout tells turns and the ends of items, but no request. */
export function factOfRow(row: JsonRecord): Fact | undefined {
  const { type, turn_id, error, item } = asRecord(row.payload);
  const turnId = asString(turn_id);
  if (row.type !== 'event_msg' || !turnId) return undefined;
  const place = { turnId, at: asTime(row.timestamp) ?? 0 };
  switch (type) {
    case 'task_started':
      return { type: 'turn-started', ...place };
    case 'turn_aborted':
      return { type: 'turn-ended', ...place, ending: 'stopped' };
    case 'task_complete': {
      const message = asString(asRecord(error).message);
      if (!message) return { type: 'turn-ended', ...place, ending: 'finished' };
      return { type: 'turn-ended', ...place, ending: 'failed', error: reasonOf({ message }) };
    }
    case 'item_completed': {
      const parsed = v.safeParse(ItemSchema, itemOf(asRecord(item)));
      return parsed.success
        ? { type: 'item', ...place, item: parsed.output, isDone: true }
        : undefined;
    }
    default:
      return undefined;
  }
}
