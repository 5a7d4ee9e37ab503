import { endOfString } from '@/lib/model/cut-json';

export interface Piece {
  text: string;
  /** Where it begins, from 1. */
  line: number;
}

/** Without indentation, a nested object also begins a line. Its keys then begin lines too. */
const FLAT_OBJECT = /^\{\s*\n["}]|^\{\}/;

/**
 * The elements of a JSON array, or objects in a row, unparsed, so that a damaged one costs only
 * itself. `opening` is where the first bracket or brace is.
 */
export function* arrayElements(text: string, opening = 0): Generator<Piece> {
  let line = text.slice(0, opening).split('\n').length;
  let lineStart = text.lastIndexOf('\n', opening) + 1;
  let depth = 0;
  let open: { start: number; line: number } | undefined;
  let indent: number | undefined;
  function* close(end: number): Generator<Piece> {
    if (open) yield { text: text.slice(open.start, end).trimEnd(), line: open.line };
    open = undefined;
    depth = 0;
  }

  for (let at = text[opening] === '[' ? opening + 1 : opening; at < text.length; at++) {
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
      if (
        depth === 0 ||
        (beginsLine && (indent !== 0 || !FLAT_OBJECT.test(text.slice(at, at + 8))))
      )
        yield* close(at);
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
