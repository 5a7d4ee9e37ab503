import type { JSX } from 'preact';
import type { Imported } from '@/lib/inspector/files/collector';
import { describeBadLine } from '@/lib/inspector/files/entry';
import { sessionKey } from '@/lib/model/inbox';
import { count } from '@/lib/model/text';
import type { InspectorStore } from './state/inspector-store';

/** What must be said, in every view, before the events are trusted. */
export function Notices({ store }: { store: InspectorStore }): JSX.Element {
  const choice = store.choice.value;
  const imported = store.imported.value;
  const lost = [
    ...store.logged.value,
    ...store.unstored.value.map((each) => ({ key: sessionKey(each), lost: each.events })),
  ].reduce((sum, { key, lost }) => (!choice || key === choice ? sum + lost : sum), 0);
  const connections = choice ? [store.live.connectionOf(choice)] : store.inbox.connections.value;
  const errors = [store.readError.value, store.fileError.value].filter(Boolean);
  return (
    <div class="notices" role="alert">
      {errors.map((error) => (
        <p key={error} class="notice danger">
          {error}
        </p>
      ))}
      {store.paused.value && (
        <p class="notice caution">
          Paused. New events are recorded and exported, but not shown.{' '}
          <button type="button" class="link" onClick={() => store.setPaused(false)}>
            Show them
          </button>
        </p>
      )}
      {connections.map(
        (each) =>
          each?.status.state === 'offline' && (
            <p key={each.id} class="notice">
              {each.name} is not connected, so these events may not be the latest.
            </p>
          ),
      )}
      <HistoryProgress store={store} />
      {lacksRecord(store) && (
        <p class="notice caution">
          Earlier events may be missing: the relay has not read this session’s record.
        </p>
      )}
      {lost > 0 && (
        <p class="notice caution">
          {count(lost, 'event')} could not be stored on arrival: the disk was full or too slow.
        </p>
      )}
      {imported?.redacted && (
        <p class="notice">
          This file is redacted. It has types, ids, times and outcomes, and no text.
        </p>
      )}
      {imported && <BadLines imported={imported} />}
    </div>
  );
}

/** A resumed session is heard from its start, and only its record tells that turns came before. */
function lacksRecord(store: InspectorStore): boolean {
  const choice = store.choice.value;
  const logged = store.logged.value.find(({ key }) => key === choice);
  if (!logged || !store.chosenSession?.decoder.replaysAgentRecord) return false;
  const isRead = logged.filled !== undefined || logged.filling !== undefined;
  const willBeRead = store.live.sessions.value.has(choice);
  const isMarked = store.inspection.index.items[0]?.kind === 'gap';
  return !isRead && !willBeRead && !isMarked;
}

function HistoryProgress({ store }: { store: InspectorStore }): JSX.Element | null {
  const { filling } = store.logged.value.find(({ key }) => key === store.choice.value) ?? {};
  if (filling === undefined && !store.lacksEarlierTurns.value) return null;
  // The status is not announced, since it changes several times a second.
  return (
    <p class="notice history-progress" aria-live="off">
      Loading earlier history… {filling !== undefined && `${Math.floor(filling * 100)}%`}
      <progress aria-label="Earlier history" value={filling} />
    </p>
  );
}

function BadLines({ imported }: { imported: Imported }): JSX.Element | null {
  const { badLines, badLineCount } = imported;
  const [first] = badLines;
  if (!first) return null;
  return (
    <details class="notice caution">
      <summary>
        {describeBadLine(first)} {badLineCount > 1 && `${count(badLineCount, 'bad line')} in all. `}
        The rest was loaded.
      </summary>
      {badLines.map((bad) => (
        <p key={describeBadLine(bad)}>{describeBadLine(bad)}</p>
      ))}
      {badLineCount > badLines.length && <p>Later bad lines are not listed.</p>}
    </details>
  );
}
