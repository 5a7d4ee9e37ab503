import type { JSX } from 'preact';
import { count, wholeNumber } from '@/lib/model/text';
import type { LineCounts, Review } from './review';

export function Counts({ added, removed }: LineCounts): JSX.Element {
  return (
    <span class="line-counts">
      <span class={added > 0 ? 'added' : 'muted'}>+{wholeNumber(added)}</span>{' '}
      <span class={removed > 0 ? 'removed' : 'muted'}>−{wholeNumber(removed)}</span>
    </span>
  );
}

/** A whole review in one line: "3 files +40 −7 · 1 command failed". */
export function Totals({ review }: { review: Review }): JSX.Element {
  const { files, commands } = review;
  const failed = commands.filter((command) => command.failed).length;
  return (
    <span class="totals one-line">
      {files.length === 0 ? 'No files' : count(files.length, 'file')}{' '}
      {files.length > 0 && <Counts {...review} />}
      {commands.length > 0 && ' · '}
      {failed > 0 ? (
        <span class="removed">{count(failed, 'command')} failed</span>
      ) : (
        commands.length > 0 && count(commands.length, 'command')
      )}
    </span>
  );
}
