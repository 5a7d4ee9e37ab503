import { diffArrays } from 'diff';
import type { StyledRange } from '../ranges';
import type { Line } from './lines';
import { LONG_LINE } from './long-line';

const WORD =
  /[\p{L}\p{M}\p{N}_]{1,60}|\s{1,60}|\p{Extended_Pictographic}[\p{Emoji}\p{M}\u200D]*|./gsu;
/** Of what lies between two lines' first and last difference. A longer stretch is marked whole. */
const MAX_COMPARED = 50_000;
const MAX_EDITS = 40;
/** Lines with less than this in common are a rewrite, in which marks would only be noise. */
const MIN_SHARED = 0.4;
/** How far past its own place in a block of changes a line's counterpart is looked for. */
const LOOKAHEAD = 3;

type Marks = [removed: StyledRange[], added: StyledRange[]];
type Part = { text: string; added?: boolean; removed?: boolean };

/** How many characters two texts share at their start and at their end, in whole words. */
function sharedEnds(before: string, after: string): [start: number, end: number] {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const lastWord =
    before
      .slice(Math.max(0, start - 60), start)
      .match(WORD)
      ?.at(-1) ?? '';
  const firstWord =
    before
      .slice(before.length - end)
      .slice(0, 60)
      .match(WORD)?.[0] ?? '';
  return [start - lastWord.length, end - firstWord.length];
}

function partsOf(before: string, after: string): Part[] {
  const [start, end] = sharedEnds(before, after);
  const [old, fresh] = [
    before.slice(start, before.length - end),
    after.slice(start, after.length - end),
  ];
  const compared =
    Math.max(old.length, fresh.length) <= MAX_COMPARED
      ? diffArrays(old.match(WORD) ?? [], fresh.match(WORD) ?? [], { maxEditLength: MAX_EDITS })
      : undefined;
  const middle = compared?.map((part) => ({ ...part, text: part.value.join('') })) ?? [
    { text: old, removed: true },
    { text: fresh, added: true },
  ];
  return [{ text: before.slice(0, start) }, ...middle, { text: before.slice(before.length - end) }];
}

/** Two such lines look the same until they are folded, however much the rest differs. */
function startAlike(before: string, after: string): boolean {
  return before.length > LONG_LINE && after.startsWith(before.slice(0, LONG_LINE));
}

function compareWords(before: string, after: string): Marks | undefined {
  const parts = partsOf(before, after);
  const shared = parts.flatMap((part) => (part.added || part.removed ? [] : part.text)).join('');
  const shortest = Math.min(before.trim().length, after.trim().length);
  const isRewrite = shared.trim() === '' || shared.trim().length < shortest * MIN_SHARED;
  if (isRewrite && !startAlike(before, after)) return undefined;

  function rangesOf(side: 'added' | 'removed', text: string): StyledRange[] {
    const ranges: StyledRange[] = [];
    let end = 0;
    for (const part of parts) {
      const start = end;
      const isChange = part.added || part.removed;
      if (!isChange || part[side]) end += part.text.length;
      if (!isChange) continue;
      // The other side's change gives an empty range, which keeps its place in view.
      const last = ranges.at(-1);
      if (last && /^ ?$/.test(text.slice(last.end, start))) last.end = end;
      else ranges.push({ start, end, style: 'changed' });
    }
    return ranges;
  }
  return [rangesOf('removed', before), rangesOf('added', after)];
}

/**
 * Pairs the removed lines before `end` with the added lines that resemble them, and finds the words
 * that differ.
 */
export function changedWords(lines: Line[], end = lines.length): Map<Line, StyledRange[]> {
  const words = new Map<Line, StyledRange[]>();
  let unpaired: Line[] = [];
  lines.forEach((line, index) => {
    if (line.kind === 'same' || (line.kind === 'removed' && lines[index - 1]?.kind !== 'removed'))
      unpaired = [];
    if (line.kind === 'removed' && index < end) unpaired.push(line);
    if (line.kind !== 'added') return;
    for (const [place, old] of unpaired.entries()) {
      if (place >= LOOKAHEAD && !startAlike(old.text, line.text)) continue;
      const marks = compareWords(textOf(old), textOf(line));
      if (!marks) continue;
      words.set(old, marks[0]).set(line, marks[1]);
      unpaired.splice(0, place + 1);
      break;
    }
  });
  return words;
}

export function textOf({ text }: Line): string {
  return text.replace(/\r?\n$/, '');
}
