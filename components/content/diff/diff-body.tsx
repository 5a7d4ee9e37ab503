import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { Gap } from '../../requests/gap';
import { DiffLine, endingOf } from './diff-line';
import type { ChangedFile } from './files';
import { isChange, type Run, runsOf } from './lines';
import { changedWords } from './words';

const FIRST_ROWS = 16;
const MORE_ROWS = 500;
const FIRST_CONTEXT = 20;
/** A shown line's counterpart may lie in the part that is still hidden. */
const PAIRED_AHEAD = 50;

/** A file's lines: the first of its changes, with the rest and the unchanged lines on request. */
export function DiffBody({ file: { lines, action } }: { file: ChangedFile }): JSX.Element {
  const [limit, setLimit] = useState(FIRST_ROWS);
  /** How many lines of a folded run show next to each change, by the run's start. */
  const [unfolded, setUnfolded] = useState<Record<number, number>>({});
  const mixesEndings = useMemo(
    () => !action && new Set(lines.filter(isChange).map(endingOf)).size > 1,
    [lines, action],
  );
  const { runs, end, words, hidden } = useMemo(() => {
    const runs = firstRows(runsOf(lines), limit);
    const end = runs.at(-1)?.to ?? 0;
    const rest = lines.slice(end).filter(({ kind }) => kind !== 'same');
    const hidden = { rows: rest.length, changes: rest.filter(isChange).length };
    return { runs, end, hidden, words: changedWords(lines.slice(0, end + PAIRED_AHEAD)) };
  }, [lines, limit]);

  const show = (from: number, to: number): JSX.Element[] =>
    lines
      .slice(from, to)
      .map((line, index) => (
        <DiffLine
          key={from + index}
          line={line}
          words={words.get(line)}
          showsEnding={mixesEndings && isChange(line)}
        />
      ));

  function showFolded({ from, to }: Run): JSX.Element[] {
    const shown = unfolded[from] ?? 0;
    const foldFrom = from === 0 ? from : from + shown;
    const foldTo = to === lines.length && from > 0 ? to : to - shown;
    if (foldFrom >= foldTo) return show(from, to);
    const next = shown + Math.min(shown || FIRST_CONTEXT, MORE_ROWS);
    return [
      ...show(from, foldFrom),
      <Gap key={`fold-${from}`} harmless onOpen={() => setUnfolded({ ...unfolded, [from]: next })}>
        {count(foldTo - foldFrom, 'unchanged line')}
      </Gap>,
      ...show(foldTo, to),
    ];
  }

  return (
    <>
      {runs.flatMap((run) => (run.folded ? showFolded(run) : show(run.from, run.to)))}
      {end < lines.length && (
        <Gap
          harmless={hidden.rows === 0}
          rows={hidden.rows}
          onOpen={() => setLimit(limit + MORE_ROWS)}
        >
          {hidden.changes > 0 && `${count(hidden.changes, 'more changed line')} hidden. `}Show more
        </Gap>
      )}
    </>
  );
}

/** The runs that hold the first `limit` rows. Folded lines take none. */
function firstRows(runs: Run[], limit: number): Run[] {
  const shown: Run[] = [];
  let left = limit;
  for (const run of runs) {
    const to = run.folded ? run.to : Math.min(run.to, run.from + left);
    if (to > run.from) shown.push({ ...run, to });
    if (to < run.to) break;
    if (!run.folded) left -= to - run.from;
  }
  return shown;
}
