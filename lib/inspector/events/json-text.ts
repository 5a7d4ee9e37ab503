// For JSON that `JSON.parse` cannot take whole: cut short, or damaged in one place.
import { parseJson } from '@/lib/model/text';

/** The index of the quote that closes the string at `start`, or else of the end of its line. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** Closes what a cut left open, so that the event's type and ids can still be read. */
export function closeCutJson(text: string): string {
  let closers = '';
  let upToLastValue = { end: 0, closers };
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === '{') closers = `}${closers}`;
    else if (character === '[') closers = `]${closers}`;
    else if (character === '}' || character === ']') closers = closers.slice(1);
    else if (character === ',') upToLastValue = { end: at, closers };
  }
  const candidates = [
    `${text}"${closers}`,
    text.slice(0, upToLastValue.end) + upToLastValue.closers,
  ];
  return candidates.find((candidate) => parseJson(candidate) !== undefined) ?? text;
}

export interface Piece {
  text: string;
  /** Where it begins, from 1. */
  line: number;
}

/** The elements of a JSON array, unparsed, so that a damaged one costs only itself. */
export function* arrayElements(text: string): Generator<Piece> {
  const opening = text.indexOf('[');
  let line = text.slice(0, opening).split('\n').length;
  let lineStart = 0;
  let depth = 0;
  let open: { start: number; line: number } | undefined;
  let indent: number | undefined;
  function* close(end: number): Generator<Piece> {
    if (open) yield { text: text.slice(open.start, end).trimEnd(), line: open.line };
    open = undefined;
    depth = 0;
  }

  for (let at = opening + 1; at < text.length; at++) {
    const character = text[at] ?? '';
    if (character === '\n') [line, lineStart] = [line + 1, at + 1];
    if (character <= ' ') continue;
    if (depth === 0 && '[],'.includes(character) && (open || character !== '[')) {
      yield* close(at);
      continue;
    }
    if (character === '{' && (!open || depth === 0 || at - lineStart === indent)) {
      const beginsLine = at - lineStart < 80 && text.slice(lineStart, at).trim() === '';
      // A brace where elements begin starts a new one, even if the last was never closed.
      if (depth === 0 || (beginsLine && indent !== 0)) yield* close(at);
      if (beginsLine) indent ??= at - lineStart;
    }
    open ??= { start: at, line };
    if (character === '"') {
      at = endOfString(text, at);
      if (text[at] === '\n') at--;
    } else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && depth > 0) depth--;
  }
  yield* close(text.length);
}
