import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { FileChange } from '@/lib/model/request';
import { count, wholeNumber } from '@/lib/model/text';
import { Gap } from '../requests/gap';
import { DiffLines, type DiffLinesProps } from './diff/diff-lines';
import { type ChangedFile, filesOf } from './diff/files';
import { VisibleText } from './visible-text';

const FILES_AT_ONCE = 20;

type Props = Pick<DiffLinesProps, 'onQuote'> & { change: FileChange };

/** Each file of a change under its own name, with what happens to it. */
export function FileDiff({ change, onQuote }: Props): JSX.Element {
  const texts = change.type === 'patch' ? [undefined, change.patch] : [change.before, change.after];
  // Each update brings a new object with the same content.
  const files = useMemo(
    () => filesOf(change),
    [...texts, change.path, change.action, change.movedTo],
  );
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  const rest = files.slice(limit);
  return (
    <div class="stack">
      {files.slice(0, limit).map((file, index) => (
        <div key={index} class="diff">
          <DiffHead file={file} />
          <DiffLines file={file} onQuote={onQuote} />
        </div>
      ))}
      {rest.length > 0 && (
        <Gap
          rows={rest.reduce((rows, { lines }) => rows + lines.length + 1, 0)}
          onOpen={() => setLimit(limit + FILES_AT_ONCE)}
        >
          {count(rest.length, 'more file')} hidden. Show more
        </Gap>
      )}
    </div>
  );
}

function DiffHead({ file: { path, action, movedTo, lines } }: { file: ChangedFile }): JSX.Element {
  const [added, removed] = useMemo(
    () =>
      ['added', 'removed'].map((kind) =>
        wholeNumber(lines.filter((line) => line.kind === kind).length),
      ),
    [lines],
  );
  return (
    <div class="diff-head">
      <code>
        <VisibleText code text={path} />
        {movedTo !== undefined && (
          <>
            <span class="muted"> → </span>
            <b>
              <VisibleText code text={movedTo} />
            </b>
          </>
        )}
      </code>
      {movedTo !== undefined && <span class="tag caution">Moved</span>}
      {action === 'create' && <span class="tag good">New file</span>}
      {action === 'delete' && <span class="tag danger">Deleted</span>}
      <span class="added">+{added}</span>
      <span class="removed">−{removed}</span>
    </div>
  );
}
