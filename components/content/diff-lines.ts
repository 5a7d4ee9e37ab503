import { diffArrays } from 'diff';
import type { FileChange } from '@/lib/model/request';

/** Past this many edits, finding the smallest diff would stall the page. */
const MAX_EDITS = 1_000;
const CONTEXT = 3;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

export interface Line {
  /** A `note` is about the file rather than in it. */
  kind: 'same' | 'added' | 'removed' | 'note';
  text: string;
  before?: number;
  after?: number;
}

/** Lines keep their ends, so that a change of line ending alone is a change. */
function split(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function compare(before: string[], after: string[]): [Line['kind'], string[]][] {
  const most = Math.min(before.length, after.length);
  let start = 0;
  while (start < most && before[start] === after[start]) start++;
  let end = 0;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const old = before.slice(start, before.length - end);
  const fresh = after.slice(start, after.length - end);
  const parts = diffArrays(old, fresh, { maxEditLength: MAX_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: fresh, removed: false, added: true },
  ];
  return [
    ['same', before.slice(0, start)],
    ...parts.map(({ added, removed, value }): [Line['kind'], string[]] => [
      added ? 'added' : removed ? 'removed' : 'same',
      value,
    ]),
    ['same', before.slice(before.length - end)],
  ];
}

function fromTexts(before: string, after: string): Line[] {
  const lines: Line[] = [];
  let [old, fresh] = [0, 0];
  for (const [kind, texts] of compare(split(before), split(after))) {
    for (const text of texts) {
      lines.push({
        kind,
        text,
        before: kind === 'added' ? undefined : ++old,
        after: kind === 'removed' ? undefined : ++fresh,
      });
    }
  }
  return lines;
}

/** A library's parser would drop or refuse odd lines. Here, whatever is not understood is shown. */
function fromPatch(patch: string): Line[] {
  let [old, fresh, oldLeft, freshLeft] = [0, 0, 0, 0];
  return split(patch).flatMap((line): Line[] => {
    const text = line.slice(1);
    const hunk = HUNK.exec(line);
    if (hunk) {
      [old, fresh] = [Number(hunk[1]), Number(hunk[3])];
      [oldLeft, freshLeft] = [Number(hunk[2] ?? 1), Number(hunk[4] ?? 1)];
    } else if (oldLeft <= 0 && freshLeft <= 0 && /^(Index: |={10}|--- |\+\+\+ )/.test(line)) {
      return [];
    } else if (line.startsWith('+')) {
      freshLeft--;
      return [{ kind: 'added', text, after: fresh++ }];
    } else if (line.startsWith('-')) {
      oldLeft--;
      return [{ kind: 'removed', text, before: old++ }];
    } else if (line.startsWith(' ')) {
      oldLeft--;
      freshLeft--;
      return [{ kind: 'same', text, before: old++, after: fresh++ }];
    }
    return [{ kind: 'note', text: line }];
  });
}

export function linesOf(change: FileChange): Line[] {
  return change.type === 'patch'
    ? fromPatch(change.patch)
    : fromTexts(change.before ?? '', change.after);
}

/** Runs of lines, by index. A `folded` run is unchanged, and far from any change. */
export function runsOf(lines: Line[]): { from: number; to: number; folded: boolean }[] {
  const runs: ReturnType<typeof runsOf> = [];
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
