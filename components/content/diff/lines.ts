import { diffArrays } from 'diff';
import { withinBudget } from './time-budget';

/** Past this many edits, finding the smallest diff would stall the page. */
const MAX_EDITS = 1_000;
const CONTEXT = 3;
const NOT_COMPARED =
  'Too much changed to compare line by line. The old lines come first, then the new.';

export interface Line {
  /** A `note` is about the file rather than in it. */
  kind: 'same' | 'added' | 'removed' | 'note';
  text: string;
  before?: number;
  after?: number;
}

/** Lines, or a line's characters, by index. A `folded` run is unchanged, and far from any change. */
export interface Run {
  from: number;
  to: number;
  folded: boolean;
}

type Part = [kind: Line['kind'], texts: string[]];

/** Lines keep their ends, so that a change of line ending alone is a change. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function compare(old: string[], fresh: string[]): Part[] {
  const replaced: Part[] = [
    ['removed', old],
    ['added', fresh],
  ];
  if (old.length === 0 || fresh.length === 0) return replaced;
  const parts = withinBudget((timeout) =>
    diffArrays(old, fresh, { maxEditLength: MAX_EDITS, timeout }),
  );
  if (!parts) return [['note', [NOT_COMPARED]], ...replaced];
  return parts.map(({ added, removed, value }) => [
    added ? 'added' : removed ? 'removed' : 'same',
    value,
  ]);
}

/** The common start and end stay out of the comparison, and so survive when it gives up. */
function partsOf(before: string[], after: string[]): Part[] {
  const most = Math.min(before.length, after.length);
  let start = 0;
  while (start < most && before[start] === after[start]) start++;
  let end = 0;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return [
    ['same', before.slice(0, start)],
    ...compare(before.slice(start, before.length - end), after.slice(start, after.length - end)),
    ['same', before.slice(before.length - end)],
  ];
}

export function compareTexts(before: string, after: string): Line[] {
  const lines: Line[] = [];
  let [old, fresh] = [0, 0];
  for (const [kind, texts] of partsOf(splitLines(before), splitLines(after))) {
    for (const text of texts) {
      lines.push({
        kind,
        text,
        before: kind === 'same' || kind === 'removed' ? ++old : undefined,
        after: kind === 'same' || kind === 'added' ? ++fresh : undefined,
      });
    }
  }
  return lines;
}

export function runsOf(lines: Line[]): Run[] {
  const runs: Run[] = [];
  let shownFrom = 0;
  let sameFrom = 0;
  for (let index = 0; index <= lines.length; index++) {
    if (lines[index]?.kind === 'same') continue;
    const from = sameFrom === 0 ? 0 : sameFrom + CONTEXT;
    const to = index === lines.length ? index : index - CONTEXT;
    sameFrom = index + 1;
    if (to - from < 2) continue;
    runs.push({ from: shownFrom, to: from, folded: false }, { from, to, folded: true });
    shownFrom = to;
  }
  runs.push({ from: shownFrom, to: lines.length, folded: false });
  return runs.filter(({ from, to }) => to > from);
}

export function isChange({ kind }: Line): boolean {
  return kind === 'added' || kind === 'removed';
}
