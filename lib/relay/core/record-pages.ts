import { type FileHandle, open } from 'node:fs/promises';
import { asRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import type { HistoryPage, HistoryRange } from '@/lib/protocol/relay';
import type { Translator } from '@/lib/records/record';
import { sizeOf } from './jsonl-follower';

const PAGE_BYTES = 2 ** 19;
/** The rows before a page are translated too, to learn its turn and its open calls. */
const LOOKBEHIND_BYTES = 2 ** 18;
const READ_BYTES = 2 ** 17;
/** A longer line counts as unreadable, which bounds the relay's memory. */
const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 10;

interface Line {
  start: number;
  /** Absent if the line is too long. */
  text?: string;
}

/** The lines before `end`, last first. The first is what follows the last newline, if only ''. */
export async function* linesBefore(file: FileHandle, end: number): AsyncGenerator<Line> {
  const chunk = Buffer.alloc(READ_BYTES);
  let parts: Buffer[] = [];
  let lineEnd = end;
  function take(start: number, head: Buffer): Line {
    const isTooLong = lineEnd - start > MAX_LINE_BYTES;
    const bytes = parts.length > 0 ? Buffer.concat([head, ...parts]) : head;
    const text = isTooLong ? undefined : bytes.toString();
    [parts, lineEnd] = [[], start];
    return { start, text };
  }
  for (let position = end; position > 0; ) {
    const length = Math.min(READ_BYTES, position);
    position -= length;
    const { bytesRead } = await file.read(chunk, { position, length });
    let buffer = chunk.subarray(0, bytesRead);
    for (let at = buffer.lastIndexOf(NEWLINE); at >= 0; at = buffer.lastIndexOf(NEWLINE)) {
      yield take(position + at + 1, buffer.subarray(at + 1));
      buffer = buffer.subarray(0, at);
    }
    parts = lineEnd - position > MAX_LINE_BYTES ? [] : [Buffer.from(buffer), ...parts];
  }
  yield take(0, Buffer.alloc(0));
}

/** The whole lines of a page, oldest first, after those of its lookbehind. */
async function readLines(
  path: string,
  after: number,
  before: number,
): Promise<{ lines: Line[]; from: number; to: number }> {
  const file = await open(path);
  try {
    const reader = linesBefore(file, before);
    // The agent may still be writing what follows the last newline.
    const to: number = (await reader.next()).value.start;
    const lines: Line[] = [];
    let from = to;
    for await (const line of reader) {
      lines.push(line);
      if (from > after && to - from < PAGE_BYTES) from = line.start;
      else if (from - line.start > LOOKBEHIND_BYTES) break;
    }
    return { lines: lines.reverse(), from, to };
  } finally {
    await file.close();
  }
}

/**
 * The latest page, within a range, of an agent's JSONL record. `translator` must be a new one. A
 * file that does not exist is an empty record.
 */
export async function readRecordPage(
  path: string | undefined,
  translator: Translator,
  range: HistoryRange,
): Promise<HistoryPage> {
  const size = path ? sizeOf(path) : 0;
  if (!path || size === 0) return { entries: [], from: 0, to: 0 };
  // A file that has shrunk was written anew.
  const after = range.after > size ? 0 : range.after;
  const { lines, from, to } = await readLines(path, after, Math.min(range.before ?? size, size));
  const entries = lines.flatMap(({ start, text }): HistoryPage['entries'] => {
    if (text?.trim() === '') return [];
    const row = text && parseJson(text.trim());
    const events = row ? translator.translate(asRecord(row)) : [undefined];
    return start < from ? [] : events.map((event, index) => ({ position: start + index, event }));
  });
  return { entries, from, to };
}
