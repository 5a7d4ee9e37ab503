import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { joinDeltas } from '@/lib/inspector/analysis/transcript';
import { relatedEvents } from '@/lib/inspector/events/related';
import type { EventOrigin } from '@/lib/model/logged-event';
import { readableData } from '@/lib/model/logged-event';
import { count, oneLine, parseJson } from '@/lib/model/text';
import { CopyButton } from '../../ui/copy-button';
import { clockTime, size } from '../format';
import { LongText } from '../long-text';
import type { InspectorStore } from '../state/inspector-store';
import { JsonTree } from './json-tree';

const ORIGINS: Record<EventOrigin, string> = {
  live: 'The server',
  replay: 'The server’s replay',
  sent: 'Session Companion, to the server',
  reply: 'The server’s reply to our post',
  reconnect: 'Session Companion',
};
/** Joining parses each delta again, so a longer run is left to the transcript. */
const JOINED_DELTAS = 2_000;

export function EventDetails({
  store,
  index,
}: {
  store: InspectorStore;
  index: number;
}): JSX.Element {
  const { table, index: events, rows } = store.inspection;
  const event = useMemo(() => table.event(index), [table, index]);
  const json = useMemo(() => parseJson(readableData(event)), [event]);
  const row = rows.rowOf(index);
  const run = row < 0 ? 1 : rows.count(row);
  const joined = useMemo(
    () => (run > 1 ? joinDeltas(table, rows.all(row, JOINED_DELTAS)) : ''),
    [rows, row, Math.min(run, JOINED_DELTAS)],
  );
  const { id, name, data, origin, at, cutFrom } = event;
  const facts = {
    id,
    name,
    Session: oneLine(table.session(index).title),
    From: ORIGINS[origin],
    Time: at === undefined ? undefined : `${new Date(at).toDateString()}, ${clockTime(at)}`,
  };
  return (
    <>
      {cutFrom !== undefined && (
        <p class="notice caution">
          Cut in the log: this is the first {size(data.length)} of {size(cutFrom)}.
        </p>
      )}
      <div class="row links">
        {relatedEvents(events, index).map(({ label, index: to }) => (
          <button key={label} type="button" onClick={() => store.reveal(to)}>
            Go to {label}
          </button>
        ))}
      </div>
      {run > 1 && (
        <>
          <h3>
            {run > JOINED_DELTAS && `The first ${JOINED_DELTAS} of `}
            {count(run, 'delta')}, joined
          </h3>
          <LongText text={joined} code />
          <h3>The first of them</h3>
        </>
      )}
      {json !== undefined && <JsonTree value={json} />}
      <div class="row spread">
        <h3>Frame</h3>
        <CopyButton text={data} label="Copy data" />
      </div>
      <dl class="facts">
        {Object.entries(facts).map(
          ([label, value]) =>
            value !== undefined && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  <LongText text={value} />
                </dd>
              </div>
            ),
        )}
      </dl>
      {data && <LongText text={data} code />}
    </>
  );
}
