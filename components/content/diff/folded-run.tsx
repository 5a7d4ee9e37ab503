import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { Gap } from '../../requests/gap';
import { DiffLine } from './diff-line';
import type { Line } from './lines';
import { ROWS_PER_TASK, useGradualCount } from './use-gradual-count';
import { useLineColours } from './use-line-colours';

const FIRST_CONTEXT = 20;
const MOST_PER_PRESS = 500;
/** A fold opens at both of its ends at once. */
const BLOCK_ROWS = ROWS_PER_TASK / 2;

interface Props {
  /** All of the file's lines, of which those from `from` up to `to` are unchanged. */
  lines: Line[];
  from: number;
  to: number;
  language: string;
  onQuote?(line: Line): void;
}

/** Unchanged lines. Each press shows more of them, next to the changes that they adjoin. */
export function FoldedRun({ from, to, ...common }: Props): JSX.Element {
  const [context, addContext] = useGradualCount(0, BLOCK_ROWS);
  const foldFrom = from === 0 ? from : Math.min(from + context, to);
  const foldTo = to === common.lines.length && from > 0 ? to : Math.max(to - context, foldFrom);

  function blocks(start: number, end: number, side: string): JSX.Element[] {
    const found: JSX.Element[] = [];
    // Blocks begin at fixed lines, so that a full one is never drawn again.
    for (let at = start - (start % BLOCK_ROWS); at < end && start < end; at += BLOCK_ROWS) {
      const range = { from: Math.max(at, start), to: Math.min(at + BLOCK_ROWS, end) };
      found.push(<Block key={`${side}-${at}`} {...common} {...range} />);
    }
    return found;
  }

  return (
    <>
      {blocks(from, foldFrom, 'head')}
      {foldFrom < foldTo && (
        <Gap harmless onOpen={() => addContext(Math.min(context || FIRST_CONTEXT, MOST_PER_PRESS))}>
          {count(foldTo - foldFrom, 'unchanged line')}
        </Gap>
      )}
      {blocks(foldTo, to, 'tail')}
    </>
  );
}

function Block({ lines, from, to, language, onQuote }: Props): JSX.Element {
  const shown = useMemo(() => [{ from, to, folded: false }], [from, to]);
  const colours = useLineColours(lines, shown, language);
  return useMemo(
    () => (
      <div>
        {lines.slice(from, to).map((line, index) => (
          <DiffLine
            key={from + index}
            line={line}
            colours={colours.get(line)}
            showsEnding={false}
            onQuote={onQuote && (() => onQuote(line))}
          />
        ))}
      </div>
    ),
    [lines, from, to, colours, onQuote],
  );
}
