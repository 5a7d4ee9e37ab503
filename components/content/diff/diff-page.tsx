import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { DiffLine } from './diff-line';
import { FoldedRun } from './folded-run';
import { isChange, type Line, type Run } from './lines';
import { useLineColours } from './use-line-colours';
import { changedWords } from './words';

/** How far from a line its counterpart is looked for. */
const REACH = 500;

interface Props {
  /** All of the file's lines, of which `runs` are on this page. */
  lines: Line[];
  runs: Run[];
  language: string;
  showsEndings: boolean;
  onQuote?(line: Line): void;
}

export function DiffPage({ lines, runs, language, showsEndings, onQuote }: Props): JSX.Element {
  const words = useMemo(() => {
    // A line's counterpart may be on another page.
    const from = Math.max(0, (runs[0]?.from ?? 0) - REACH);
    const to = runs.at(-1)?.to ?? 0;
    return changedWords(lines.slice(from, to + REACH), to - from);
  }, [lines, runs]);
  const shown = useMemo(() => runs.filter(({ folded }) => !folded), [runs]);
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

  const fold = ({ from, to }: Run): JSX.Element => (
    <FoldedRun key={`fold-${from}`} {...{ lines, from, to, language, onQuote }} />
  );

  return <div class="diff-page">{runs.flatMap((run) => (run.folded ? fold(run) : show(run)))}</div>;
}
