import { diffArrays } from 'diff';
import type { StyledRange } from '../visible-text';
import type { Line } from './lines';

const WORD = /[\p{L}\p{M}\p{N}_]+|\s+|\p{Extended_Pictographic}[\p{Emoji}\p{M}\u200D]*|./gsu;
const MAX_CHARACTERS = 500;
const MAX_EDITS = 40;
/** Lines with less than this in common are a rewrite, in which marks would only be noise. */
const MIN_SHARED = 0.4;
/** How far past its own place in a block of changes a line's counterpart is looked for. */
const LOOKAHEAD = 3;

type Marks = [removed: StyledRange[], added: StyledRange[]];

function compareWords(before: string, after: string): Marks | undefined {
  const longest = Math.max(before.length, after.length);
  if (longest > MAX_CHARACTERS) return undefined;
  const parts = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], {
    maxEditLength: MAX_EDITS,
  });
  if (!parts) return undefined;
  const shared = parts.flatMap((part) => (part.added || part.removed ? [] : part.value)).join('');
  const shortest = Math.min(before.trim().length, after.trim().length);
  if (shared.trim() === '' || shared.trim().length < shortest * MIN_SHARED) return undefined;

  function rangesOf(side: 'added' | 'removed', text: string): StyledRange[] {
    const ranges: StyledRange[] = [];
    let end = 0;
    for (const part of parts ?? []) {
      if ((part.added || part.removed) && !part[side]) continue;
      const start = end;
      end += part.value.join('').length;
      if (!part[side]) continue;
      const last = ranges.at(-1);
      if (last && text.slice(last.end, start) === ' ') last.end = end;
      else ranges.push({ start, end, style: 'changed' });
    }
    return ranges;
  }
  return [rangesOf('removed', before), rangesOf('added', after)];
}

/** Pairs removed lines with the added lines that resemble them, and finds the words that differ. */
export function changedWords(lines: Line[]): Map<Line, StyledRange[]> {
  const words = new Map<Line, StyledRange[]>();
  let unpaired: Line[] = [];
  lines.forEach((line, index) => {
    if (line.kind === 'same' || (line.kind === 'removed' && lines[index - 1]?.kind !== 'removed'))
      unpaired = [];
    if (line.kind === 'removed') unpaired.push(line);
    if (line.kind !== 'added') return;
    for (const [place, old] of unpaired.slice(0, LOOKAHEAD).entries()) {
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
