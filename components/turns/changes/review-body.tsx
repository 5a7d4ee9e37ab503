import type { JSX } from 'preact';
import { count, oneLine } from '@/lib/model/text';
import { type CommandRun, MAX_WORK_CHARACTERS } from '@/lib/model/turn-work';
import { VisibleText } from '../../content/visible-text';
import { Icon } from '../../ui/icon';
import { PagedList } from '../../ui/paged-list';
import { FileEntry, type FileEntryProps } from './file-entry';
import type { ReviewState } from './use-review';
import './changes.css';

const MAX_COMMAND = 400;

interface Props extends Omit<FileEntryProps, 'file'> {
  state: ReviewState;
  /** At least this many files are drawn. */
  minFiles?: number;
  onRetry(): void;
}

/** The files that a turn changed and the commands that it ran, or why they cannot be shown. */
export function ReviewBody({ state, minFiles, onRetry, ...entry }: Props): JSX.Element {
  if (state.phase === 'reading') return <p class="hint">Reading the agent’s record…</p>;
  if (state.phase === 'failed')
    return (
      <p class="notice caution">
        The changes could not be read. <VisibleText text={state.error} />{' '}
        <button type="button" class="quiet small" onClick={onRetry}>
          Try again
        </button>
      </p>
    );

  const { files, commands } = state.review;
  const omitted = files.filter(({ isOmitted }) => isOmitted).length;
  return (
    <div class="review-body stack">
      {omitted > 0 && (
        <p class="notice caution">
          This turn’s diffs come to over {MAX_WORK_CHARACTERS / 2 ** 20} MB, so the lines of{' '}
          {count(omitted, 'file')} are neither shown nor counted.
        </p>
      )}
      {files.length > 0 && (
        <PagedList
          label="Changed files"
          items={files}
          empty=""
          minCount={minFiles}
          renderItem={(file) => (
            <FileEntry
              key={`${entry.startsOpen} ${file.path} ${file.movedTo}`}
              file={file}
              {...entry}
            />
          )}
        />
      )}
      {commands.length > 0 && (
        <>
          <p class="hint">Commands that ran. Files that they changed are not listed.</p>
          <PagedList label="Commands" items={commands} empty="" renderItem={commandRow} />
        </>
      )}
      {files.length + commands.length === 0 && (
        <p class="hint">The agent edited no file and ran no command in this turn.</p>
      )}
    </div>
  );
}

function commandRow({ command, failed }: CommandRun): JSX.Element {
  return (
    <li class={failed ? 'command-run failed' : 'command-run'}>
      <Icon name={failed ? 'failed' : 'command'} />
      <code>
        <VisibleText
          code
          text={oneLine(
            command
              .slice(0, 2 * MAX_COMMAND)
              .trim()
              .replace(/\r?\n/g, ' ↵ '),
            MAX_COMMAND,
          )}
        />
      </code>
      {failed && <span class="tag danger">Failed</span>}
    </li>
  );
}
