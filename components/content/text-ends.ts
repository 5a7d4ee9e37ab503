/** A row is a line, or as much of one as fits the popup's width. */
export const ROW_CHARACTERS = 50;
const ROW = new RegExp(`[^\n]{1,${ROW_CHARACTERS}}\n?|\n`, 'gu');
const MAX_ROWS = 12;
const HEAD_ROWS = 5;
const TAIL_ROWS = 3;
/** More than `MAX_ROWS` rows can ever hold. */
const SAMPLE = 2_000;

export interface Ends {
  head: string;
  tail: string;
  /** Where the tail starts in the text. */
  tailStart: number;
  /** How much is left out. */
  lines: number;
  characters: number;
  rows: number;
}

/** About how many rows a text takes. */
export function rowsIn(text: string): number {
  return Math.max(lineEndsIn(text), Math.ceil(text.length / ROW_CHARACTERS));
}

function lineEndsIn(text: string): number {
  return text.length - text.replaceAll('\n', '').length;
}

/** The two ends of a text that is too long to show whole. The head grows by `more` characters. */
export function endsOf(text: string, more = 0): Ends | undefined {
  const rows = text.slice(0, SAMPLE).match(ROW) ?? [];
  if (rows.length <= MAX_ROWS) return undefined;
  const head = text.slice(0, rows.slice(0, HEAD_ROWS).join('').length + more);
  // Blank lines at the very end must not push the last real ones out of view.
  const rest = text.slice(head.length, text.trimEnd().length);
  const tail = (rest.slice(-SAMPLE).match(ROW) ?? []).slice(-TAIL_ROWS).join('');
  const tailStart = head.length + rest.length - tail.length;
  const hidden = text.slice(head.length, tailStart) + text.slice(tailStart + tail.length);
  if (more > 0 && tailStart === head.length) return undefined;
  return {
    head,
    tail,
    tailStart,
    lines: lineEndsIn(hidden),
    characters: hidden.length,
    rows: rowsIn(hidden),
  };
}
