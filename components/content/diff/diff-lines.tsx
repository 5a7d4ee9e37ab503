import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { languageOf } from '@/lib/cards/paths';
import { count } from '@/lib/model/text';
import { Gap } from '../../requests/gap';
import { room } from '../room';
import { endingOf } from './diff-line';
import { DiffPage } from './diff-page';
import type { ChangedFile } from './files';
import { isChange, type Line, type Run, runsOf } from './lines';
import { ROWS_PER_TASK, useGradualCount } from './use-gradual-count';
import './diff.css';

const MIN_FIRST_ROWS = 16;
const PAGES_PER_PRESS = 5;

export interface DiffLinesProps {
  file: ChangedFile;
  /** How many rows show at first. By default, as many as fit the window. */
  firstRows?: number;
  /** Gives each line a `.quote` button outside the tab order. A click on the line calls it too. */
  onQuote?(line: Line, file: ChangedFile): void;
}

/** A file's lines: the first of its changes, and the rest a page at a time. */
export function DiffLines(props: DiffLinesProps): JSX.Element {
  const { file, firstRows = Math.max(room.value.rows, MIN_FIRST_ROWS), onQuote } = props;
  const { lines, action, path, language = languageOf(path) } = file;
  const [pageCount, addPages] = useGradualCount(1, 1);
  const quote = useRef<(line: Line) => void>(undefined);
  quote.current = (line: Line): void => onQuote?.(line, file);

  // Preact skips an element that it has seen, so a further page does not redraw the earlier ones.
  const pages = useMemo(() => {
    const showsEndings = !action && new Set(lines.filter(isChange).map(endingOf)).size > 1;
    const common = { lines, language, showsEndings };
    const onLine = onQuote && ((line: Line): void => quote.current?.(line));
    return pagesOf(runsOf(lines), firstRows).map((runs, index) => ({
      end: runs.at(-1)?.to ?? 0,
      element: <DiffPage key={index} {...common} runs={runs} onQuote={onLine} />,
    }));
  }, [lines, action, language, firstRows, Boolean(onQuote)]);
  const shown = pages.slice(0, pageCount);
  const rest = lines.slice(shown.at(-1)?.end).filter(({ kind }) => kind !== 'same');
  const changes = rest.filter(isChange).length;

  return (
    <div
      class="diff-lines"
      style={{ '--before': columnWidth(lines, 'before'), '--after': columnWidth(lines, 'after') }}
    >
      {shown.map(({ element }) => element)}
      {pageCount < pages.length && (
        <Gap
          harmless={rest.length === 0}
          rows={rest.length}
          onOpen={() => addPages(PAGES_PER_PRESS)}
        >
          {changes > 0 && `${count(changes, 'more changed line')} hidden. `}Show more
        </Gap>
      )}
    </div>
  );
}

/** Wide enough for the highest line number. A new file has no old numbers, and no column for them. */
function columnWidth(lines: Line[], side: 'before' | 'after'): string {
  const highest = lines.findLast((line) => line[side])?.[side];
  return `${highest ? Math.max(String(highest).length, 2) + 1.5 : 0.5}ch`;
}

/** Deals the runs out to pages by their rows. Folded lines take none. */
function pagesOf(runs: Run[], firstRows: number): Run[][] {
  const pages: Run[][] = [[]];
  let room = firstRows;
  for (const { from: start, to: end, folded } of runs) {
    for (let from = start; from < end; ) {
      if (room === 0 && !folded) {
        pages.push([]);
        room = ROWS_PER_TASK;
      }
      const to = folded ? end : Math.min(end, from + room);
      pages.at(-1)?.push({ from, to, folded });
      if (!folded) room -= to - from;
      from = to;
    }
  }
  return pages;
}
