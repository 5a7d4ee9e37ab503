import { createParser } from 'eventsource-parser';
import { asRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { arrayElements, type Piece } from '../events/json-text';
import type { Entry } from './entry';
import { FORMAT } from './export';
import { type ExportHeader, readExportLine, readHeader } from './export-reader';
import { MAX_ARRAY_BYTES } from './limits';
import { linesOf } from './lines';

/** Enough for an export's header, which lists every session. */
const HEAD_BYTES = 2 ** 22;
const SAMPLE_LINES = 200;

export interface Contents {
  header?: ExportHeader;
  /** In batches. */
  entries: AsyncIterable<Iterable<Entry>>;
}

const isFilled = ({ text }: Piece): boolean => /\S/.test(text);

/** A capture tells nothing of when or how its frames arrived, so all count as live. */
async function* readStream(file: Blob): AsyncGenerator<Entry[]> {
  const found: Entry[] = [];
  let [line, dataLine, previous] = [0, 0, ''];
  const parser = createParser({
    onEvent({ id, event: name, data }): void {
      if (parseJson(data) === undefined)
        found.push({ line: dataLine, reason: 'its data is not JSON, and was loaded as text' });
      found.push({ line: dataLine, event: { id, name, data, origin: 'live' } });
    },
    onError: () => found.push({ line, reason: 'not a field of an event stream' }),
  });
  // Line by line, to know where a fault is.
  for await (const pieces of linesOf(file)) {
    for (const piece of pieces) {
      line = piece.line;
      if (piece.text.startsWith('data')) {
        // `grep data:` leaves out the blank lines between events.
        if (previous.startsWith('data:') && parseJson(previous.slice(5))) parser.feed('\n');
        dataLine = line;
      }
      previous = piece.text;
      parser.feed(isFilled(piece) ? `${piece.text}\n` : '\n');
    }
    yield found.splice(0);
  }
  // A capture is often stopped before its last blank line.
  parser.feed('\n');
  yield found;
}

function readObject({ text, line }: Piece): Entry {
  const json = parseJson(text);
  if (json === undefined) return { line, reason: 'not valid JSON' };
  if (asRecord(json) !== json || Array.isArray(json)) return { line, reason: 'not an object' };
  const data = text.includes('\n') ? JSON.stringify(json) : text.trim();
  return { line, event: { data, origin: 'live' }, isBare: true };
}

async function* readLines(
  file: Blob,
  read: (piece: Piece) => Entry,
  afterLine = 0,
): AsyncGenerator<Entry[]> {
  for await (const pieces of linesOf(file))
    yield pieces.filter((piece) => piece.line > afterLine && isFilled(piece)).map(read);
}

function* objectsOf(pieces: Iterable<Piece>): Generator<Entry> {
  for (const piece of pieces) if (isFilled(piece)) yield readObject(piece);
}

/** An array, or indented objects in a row, as `jq .` prints them. */
async function* readIndented(file: Blob): AsyncGenerator<Iterable<Entry>> {
  if (file.size > MAX_ARRAY_BYTES)
    throw new Error(
      `It is larger than ${MAX_ARRAY_BYTES / 2 ** 20} MB. A larger file must have one event on each line.`,
    );
  const text = (await file.text()).replace(/\r\n?/g, '\n');
  const opening = text.search(/[[{]/);
  const before = text.slice(0, opening).split('\n');
  yield objectsOf(before.map((each, index) => ({ text: each, line: index + 1 })));
  const array = `${text[opening] === '[' ? '' : '['}${text.slice(opening)}`;
  yield objectsOf(arrayElements('\n'.repeat(before.length - 1) + array));
}

/** Tells the format by most of the first lines, since file names lie. Throws a sentence. */
export async function readContents(file: Blob): Promise<Contents> {
  const head = await file.slice(0, HEAD_BYTES).text();
  if (head.slice(0, 100).includes('\0'))
    throw new Error('It is not UTF-8 text. If it was saved as UTF-16, save it again as UTF-8.');
  const lines = head.split(/\r\n?|\n/, SAMPLE_LINES);
  const headerAt = lines.findIndex(
    (text) => text.includes(FORMAT) && asRecord(parseJson(text)).format === FORMAT,
  );
  if (headerAt >= 0) {
    const header = readHeader(asRecord(parseJson(lines[headerAt] ?? '')));
    const entries = readLines(file, (piece) => readExportLine(piece, header), headerAt + 1);
    return { header, entries };
  }
  const countOf = (pattern: RegExp): number => lines.filter((text) => pattern.test(text)).length;
  const objectLines = countOf(/^\s*\{.*\}\s*$/);
  if (countOf(/^data:/) > objectLines) return { entries: readStream(file) };
  // A line such as `[INFO] started` opens no array.
  const opening = /\[\s*[{\]]|\{(\s*\n|\s*\r)?/.exec(head)?.[0];
  const isIndented = opening !== undefined && opening !== '{';
  return { entries: isIndented ? readIndented(file) : readLines(file, readObject) };
}
