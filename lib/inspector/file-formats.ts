import { createParser } from 'eventsource-parser';
import { asArray, asNumber, asRecord, asString } from '@/lib/model/json';
import type { EventOrigin, Frame, LoggedEvent } from '@/lib/model/logged-event';
import { parseJson } from '@/lib/model/text';
import type { Source } from './event-table';
import { FORMAT, VERSION } from './export';
import { arrayElements, type Piece } from './json-text';

export interface BadLine {
  line: number;
  reason: string;
}

/** `session` is a position in the export's header. Other formats have none. */
export type Entry = { event: LoggedEvent; session?: number } | BadLine;

export interface Contents {
  sessions?: Omit<Source, 'key' | 'decoder'>[];
  entries: Iterable<Entry>;
}

const ORIGINS: EventOrigin[] = ['live', 'replay', 'sent', 'reply', 'reconnect'];

function* linesOf(text: string): Generator<Piece> {
  let [start, line] = [0, 1];
  for (const { 0: ending, index } of text.matchAll(/\r\n?|\n/g)) {
    yield { text: text.slice(start, index), line: line++ };
    start = index + ending.length;
  }
  yield { text: text.slice(start), line };
}

/** A capture tells nothing of when or how its frames arrived. */
function captured(frame: Frame): Entry {
  return { event: { ...frame, origin: 'live' } };
}

function* readStream(text: string): Generator<Entry> {
  const found: Entry[] = [];
  let [line, dataLine, previous] = [0, 0, ''];
  const parser = createParser({
    onEvent({ id, event: name, data }): void {
      if (parseJson(data) === undefined)
        found.push({ line: dataLine, reason: 'its data is not JSON, and was loaded as text' });
      found.push(captured({ id, name, data }));
    },
    onError: () => found.push({ line, reason: 'not a field of an event stream' }),
  });
  // Line by line, to know where a fault is.
  for (const piece of linesOf(text)) {
    line = piece.line;
    if (piece.text.startsWith('data')) {
      // `grep data:` leaves out the blank lines between events.
      if (previous.startsWith('data:') && parseJson(previous.slice(5))) parser.feed('\n');
      dataLine = line;
    }
    previous = piece.text;
    parser.feed(`${piece.text.trim() && piece.text}\n`);
    yield* found.splice(0);
  }
  // A capture is often stopped before its last blank line.
  parser.feed('\n');
  yield* found;
}

function* readObjects(pieces: Iterable<Piece>): Generator<Entry> {
  for (const { text, line } of pieces) {
    if (!text.trim()) continue;
    const json = parseJson(text);
    if (json === undefined) yield { line, reason: 'not valid JSON' };
    else if (asRecord(json) !== json || Array.isArray(json))
      yield { line, reason: 'not an object' };
    else yield captured({ data: /[\r\n]/.test(text) ? JSON.stringify(json) : text.trim() });
  }
}

function* readArray(text: string, opening: number): Generator<Entry> {
  yield* readObjects(linesOf(text.slice(0, opening)));
  yield* readObjects(arrayElements(text));
}

function* readExport(lines: Iterable<Piece>, sessions: number): Generator<Entry> {
  for (const { text, line } of lines) {
    if (!text.trim()) continue;
    const json = parseJson(text);
    const { session, origin: named, at, seq, id, name, data, cutFrom } = asRecord(json);
    const origin = ORIGINS.find((each) => each === named);
    if (json === undefined) yield { line, reason: 'not valid JSON' };
    else if (!origin || typeof data !== 'string')
      yield { line, reason: 'it lacks `origin` or `data`' };
    else if (!Number.isInteger(session) || Number(session) < 0 || Number(session) >= sessions)
      yield { line, reason: 'its `session` is not in the header' };
    else {
      const numbers = { at: asNumber(at), seq: asNumber(seq), cutFrom: asNumber(cutFrom) };
      const event = { origin, id: asString(id), name: asString(name), data, ...numbers };
      yield { event, session: Number(session) };
    }
  }
}

/** Tells the format by the text, since file names lie. Throws a sentence if it cannot be read. */
export function readContents(file: string): Contents {
  const text = file.replace(/^\uFEFF/, '');
  if (text.slice(0, 100).includes('\0'))
    throw new Error('It is not UTF-8 text. If it was saved as UTF-16, save it again as UTF-8.');
  if (/(^|[\r\n])data:/.test(text.slice(0, 2 ** 16))) return { entries: readStream(text) };
  const opening = text.search(/[[{]/);
  if (text[opening] === '[') return { entries: readArray(text, opening) };

  const start = Math.max(0, text.search(/\S/));
  const [first] = linesOf(text.slice(start));
  const header = asRecord(parseJson(first?.text ?? ''));
  const isPretty = first?.text.trim() === '{';
  // As `jq .` prints them.
  if (isPretty && /[\r\n]\}\s+\{/.test(text))
    return { entries: readObjects(arrayElements(`[${text}`)) };
  if (isPretty || (!header.type && !header.format && Object.values(header).some(Array.isArray)))
    throw new Error('It holds a JSON object. Give an array of events, or one event on each line.');
  if (header.format !== FORMAT) return { entries: readObjects(linesOf(text)) };
  if (header.version !== VERSION)
    throw new Error(
      `It is an export of version ${header.version}, and this reads version ${VERSION}.`,
    );
  const sessions = asArray(header.sessions)
    .map(asRecord)
    .map(({ kind, title, evicted, lost }) => ({
      kind: asString(kind) ?? '',
      title: asString(title) ?? '',
      evicted: asNumber(evicted) ?? 0,
      lost: asNumber(lost) ?? 0,
    }));
  // The header's line is emptied, not removed, so that the others keep their numbers.
  const body = text.slice(0, start) + text.slice(start + (first?.text.length ?? 0));
  return { sessions, entries: readExport(linesOf(body), sessions.length) };
}
