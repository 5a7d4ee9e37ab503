import { createParser } from 'eventsource-parser';
import { asRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import type { Entry } from './entry';
import { arrayElements, type Piece } from './json-text';
import { MAX_ARRAY_BYTES } from './limits';
import { linesOf } from './lines';

const HEAD_BYTES = 2 ** 22;
const SAMPLE_LINES = 200;
/** How many places in a damaged line are tried as the start of the next. */
const MAX_RESTARTS = 20;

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

/** A program that dies in mid-line and starts again writes its next object on the same line. */
function objectAfterCut({ text, line }: Piece): Entry[] {
  const starts = [...text.matchAll(/\{(?<![:[]\s*\{|^\s*\{)"/g)].slice(0, MAX_RESTARTS);
  for (const { index } of starts) {
    const json = parseJson(text.slice(index));
    if (json) return [{ line, json: asRecord(json), text: text.slice(index) }];
  }
  return [];
}

function readObject(piece: Piece): Entry[] {
  if (!isFilled(piece)) return [];
  const { line } = piece;
  // Lines that were taken out of an array keep their commas.
  const text = piece.text.trim().replace(/,$/, '');
  const json = parseJson(text);
  if (asRecord(json) === json && !Array.isArray(json))
    return [{ line, json: asRecord(json), text }];
  const lastLine = text.includes('\n') ? line + text.split('\n').length - 1 : undefined;
  if (json !== undefined) return [{ line, lastLine, reason: 'not an object' }];
  return [
    { line, lastLine, reason: 'not valid JSON', wasObject: text.includes('":') },
    ...objectAfterCut(piece),
  ];
}

async function* readLines(file: Blob): AsyncGenerator<Entry[]> {
  for await (const pieces of linesOf(file)) yield pieces.flatMap(readObject);
}

function* objectsOf(pieces: Iterable<Piece>): Generator<Entry> {
  for (const piece of pieces) yield* readObject(piece);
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
  yield objectsOf(arrayElements(text, opening));
}

/** In batches. Tells the format by most of the first lines, since file names lie. Throws a sentence. */
export async function readEntries(file: Blob): Promise<AsyncIterable<Iterable<Entry>>> {
  const head = await file.slice(0, HEAD_BYTES).text();
  if (head.slice(0, 100).includes('\0'))
    throw new Error('It is not UTF-8 text. If it was saved as UTF-16, save it again as UTF-8.');
  const lines = head.split(/\r\n?|\n/, SAMPLE_LINES);
  const countOf = (pattern: RegExp): number => lines.filter((text) => pattern.test(text)).length;
  const objectLines = countOf(/^\s*\{.*\}\s*$/);
  if (countOf(/^data:/) > objectLines) return readStream(file);
  if (objectLines > countOf(/\S/) / 2 && !/^\s*\[\s*\{/.test(head)) return readLines(file);
  // A line such as `[INFO] started` opens no array.
  const opening = /\[\s*[{\]]|\{(\s*\n|\s*\r)?/.exec(head)?.[0];
  const isIndented = opening !== undefined && opening !== '{';
  return isIndented ? readIndented(file) : readLines(file);
}
