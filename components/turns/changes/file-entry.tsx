import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { DiffLines, type DiffLinesProps } from '../../content/diff/diff-lines';
import { runsOf } from '../../content/diff/lines';
import { VisibleText } from '../../content/visible-text';
import { Icon } from '../../ui/icon';
import { useIsNear } from '../use-is-near';
import { placeOf, type ReviewedFile } from './review';
import { Counts } from './totals';

const FIRST_ROWS = 150;

export interface FileEntryProps extends Pick<DiffLinesProps, 'onQuote'> {
  file: ReviewedFile;
  startsOpen: boolean;
}

/** A file's row, which opens to its diff. */
export function FileEntry({ file, startsOpen, onQuote }: FileEntryProps): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  const entry = useRef<HTMLLIElement>(null);
  const label = (
    <>
      <FileName file={file} />
      {file.movedTo !== undefined && <span class="tag caution">Moved</span>}
      {file.action === 'create' && <span class="tag good">New</span>}
      {file.action === 'delete' && <span class="tag danger">Deleted</span>}{' '}
      {file.isOmitted ? <span class="tag neutral">Diff left out</span> : <Counts {...file} />}
    </>
  );

  function toggle(): void {
    // An opened diff should be in view, and so should a row that was stuck above its closed diff.
    requestAnimationFrame(() => entry.current?.scrollIntoView({ block: 'nearest' }));
    setOpen(!isOpen);
  }

  return (
    <li ref={entry} class="changed-file">
      {file.isOmitted ? (
        <p class="file-row">{label}</p>
      ) : (
        <button type="button" class="file-row" aria-expanded={isOpen} onClick={toggle}>
          <Icon name="chevron" />
          {label}
        </button>
      )}
      {isOpen && !file.isOmitted && <Diff file={file} onQuote={onQuote} />}
    </li>
  );
}

function FileName({ file }: { file: ReviewedFile }): JSX.Element {
  const { path, movedTo } = file;
  const { folder, name } = placeOf(file);
  return (
    <span class="file-name">
      <span class="muted">
        <VisibleText code text={movedTo === undefined ? folder : `${path} → ${folder}`} />
      </span>
      <VisibleText code text={name} />
    </span>
  );
}

/** Holds the diff's place until it is scrolled near, so that opening many files costs little. */
function Diff({ file, onQuote }: Omit<FileEntryProps, 'startsOpen'>): JSX.Element {
  const place = useRef<HTMLDivElement>(null);
  const isNear = useIsNear(place);
  const rows = useMemo(
    () => runsOf(file.lines).reduce((sum, run) => sum + (run.folded ? 1 : run.to - run.from), 0),
    [file],
  );
  const height = isNear ? undefined : `${Math.min(rows, FIRST_ROWS)}lh`;
  return (
    <div ref={place} class="file-diff" style={{ height }}>
      {isNear && <DiffLines file={file} firstRows={FIRST_ROWS} onQuote={onQuote} />}
      {rows === 0 && <p class="no-lines hint">The record holds no lines of this file.</p>}
    </div>
  );
}
