import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { Gap } from '../../requests/gap';
import { DiffLine } from './diff-line';
import { isChange, type Line, type Run } from './lines';
import { useLineColours } from './use-line-colours';
import { changedWords } from './words';

/** How far from a line its counterpart is looked for, and the most that one press unfolds beside a change. */
const REACH = 500;
const FIRST_CONTEXT = 20;

interface Props {
  /** All of the file's lines, of which `runs` are on this page. */
  lines: Line[];
  runs: Run[];
  language: string;
  showsEndings: boolean;
  onQuote?(line: Line): void;
}

export function DiffPage({ lines, runs, language, showsEndings, onQuote }: Props): JSX.Element {
  /** How many lines of a folded run show next to each change, by the run's start. */
  const [unfolded, setUnfolded] = useState<Record<number, number>>({});
  const words = useMemo(() => {
    // A line's counterpart may be on another page.
    const from = Math.max(0, (runs[0]?.from ?? 0) - REACH);
    const to = runs.at(-1)?.to ?? 0;
    return changedWords(lines.slice(from, to + REACH), to - from);
  }, [lines, runs]);
  const shown = useMemo(
    () => runs.flatMap((run) => shownParts(run, unfolded[run.from] ?? 0, lines.length)),
    [lines, runs, unfolded],
  );
  const colours = useLineColours(lines, shown, language);

  const show = ({ from, to }: Run): JSX.Element[] =>
    lines
      .slice(from, to)
      .map((line, index) => (
        <DiffLine
          key={from + index}
          line={line}
          words={words.get(line)}
          colours={colours.get(line)}
          showsEnding={showsEndings && isChange(line)}
          onQuote={onQuote && line.kind !== 'note' ? () => onQuote(line) : undefined}
        />
      ));

  function showRun(run: Run): JSX.Element[] {
    const { from } = run;
    const context = unfolded[from] ?? 0;
    const [head, tail] = shownParts(run, context, lines.length);
    if (!tail) return show(head);
    const next = context + Math.min(context || FIRST_CONTEXT, REACH);
    return [
      ...show(head),
      <Gap key={`fold-${from}`} harmless onOpen={() => setUnfolded({ ...unfolded, [from]: next })}>
        {count(tail.from - head.to, 'unchanged line')}
      </Gap>,
      ...show(tail),
    ];
  }

  return <div class="diff-page">{runs.flatMap(showRun)}</div>;
}

/** A whole run, or the `context` lines on each side of its fold that adjoin a change. */
function shownParts(run: Run, context: number, total: number): [Run] | [Run, Run] {
  const { from, to } = run;
  const foldFrom = from === 0 ? from : from + context;
  const foldTo = to === total && from > 0 ? to : to - context;
  if (!run.folded || foldFrom >= foldTo) return [run];
  return [
    { ...run, to: foldFrom },
    { ...run, from: foldTo },
  ];
}
