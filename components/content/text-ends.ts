/** A row is a line, or as much of one as fits the popup's width. */
const ROW = /[^\n]{1,50}\n?|\n/gu;
const MAX_ROWS = 12;
const HEAD_ROWS = 5;
const TAIL_ROWS = 3;
/** More than `MAX_ROWS` rows can ever hold. */
const SAMPLE = 2_000;

export interface Ends {
  head: string;
  tail: string;
  /** How much lies between the two. */
  lines: number;
  characters: number;
}

/** The two ends of a text that is too long to show whole. */
export function endsOf(text: string): Ends | undefined {
  const rows = text.slice(0, SAMPLE).match(ROW) ?? [];
  if (rows.length <= MAX_ROWS) return undefined;
  const head = rows.slice(0, HEAD_ROWS).join('');
  // Blank lines at the very end must not push the last real ones out of sight.
  const rest = text.slice(head.length, text.trimEnd().length);
  const tail = (rest.slice(-SAMPLE).match(ROW) ?? []).slice(-TAIL_ROWS).join('');
  const hidden = rest.slice(0, rest.length - tail.length) + text.slice(head.length + rest.length);
  return { head, tail, lines: hidden.split('\n').length - 1, characters: hidden.length };
}
