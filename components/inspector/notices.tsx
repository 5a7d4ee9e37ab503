import type { JSX } from 'preact';
import { count } from '@/lib/model/text';
import type { Workbench } from './workbench';

const LISTED_LINES = 100;

/** What must be said before the events are trusted. */
export function Notices({ bench }: { bench: Workbench }): JSX.Element {
  const choice = bench.choice.value;
  const badLines = bench.imported.value?.badLines ?? [];
  const lost = bench.logged.value
    .filter(({ key }) => !choice || key === choice)
    .reduce((sum, session) => sum + session.lost, 0);
  const unseen = bench.inbox.connections.value.filter(
    ({ id, status }) =>
      status.state === 'offline' && choice.startsWith(`${encodeURIComponent(id)}/`),
  );
  return (
    <div class="notices" role="alert">
      {bench.trouble.value && <p class="notice danger">{bench.trouble.value}</p>}
      {unseen.map(({ id, name }) => (
        <p key={id} class="notice">
          {name} cannot be seen now, so these events may not be the latest.
        </p>
      ))}
      {lost > 0 && (
        <p class="notice caution">
          {count(lost, 'event')} could not be stored on arrival: the disk was full or too slow.
        </p>
      )}
      {badLines[0] && (
        <details class="notice caution">
          <summary>
            Line {badLines[0].line}: {badLines[0].reason}.{' '}
            {badLines[1] && `${count(badLines.length, 'bad line')} in all. `}
            The rest was loaded.
          </summary>
          {badLines.slice(0, LISTED_LINES).map(({ line, reason }) => (
            <p key={line}>
              Line {line}: {reason}.
            </p>
          ))}
        </details>
      )}
    </div>
  );
}
