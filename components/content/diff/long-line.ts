import type { StyledRange } from '../ranges';
import type { Run } from './lines';

/** A line up to this long is shown whole. */
export const LONG_LINE = 200;
/** Unchanged characters that stay in view on each side of a change. */
const CONTEXT = 40;
/** A shorter fold would take as much room as its text. */
const MIN_FOLD = 80;

/**
 * Splits a line by characters, and folds the long stretches outside `changes`. Without `changes`, all
 * of the line is new, and nothing is folded.
 */
export function piecesOf(text: string, changes: StyledRange[] | undefined): Run[] {
  const { length } = text;
  if (!changes || length <= LONG_LINE) return [{ from: 0, to: length, folded: false }];
  const outsidePair = (index: number): number =>
    /[\uDC00-\uDFFF]/.test(text[index] ?? '') ? index + 1 : index;
  const pieces: Run[] = [];
  let shownFrom = 0;
  for (let index = 0; index <= changes.length; index++) {
    const next = changes[index];
    // The start of the line stays in view too, since it tells which line this is.
    const from = outsidePair((changes[index - 1]?.end ?? 0) + CONTEXT);
    const to = next ? outsidePair(next.start - CONTEXT) : length;
    if (to - from < MIN_FOLD) continue;
    pieces.push({ from: shownFrom, to: from, folded: false }, { from, to, folded: true });
    shownFrom = to;
  }
  return shownFrom < length ? [...pieces, { from: shownFrom, to: length, folded: false }] : pieces;
}
