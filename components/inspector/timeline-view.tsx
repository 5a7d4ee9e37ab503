import type { JSX } from 'preact';
import {
  type Lane,
  lanesOf,
  type Span,
  TIMED_KINDS,
  type TimedKind,
  totalOf,
} from '@/lib/inspector/timeline';
import { oneLine } from '@/lib/model/text';
import { now } from '../ui/clock';
import { amount, duration, tokens } from './format';
import { longTitleOf } from './item-title';
import { Latest } from './latest';
import type { Workbench } from './workbench';

const TOTALS: Record<TimedKind, string> = {
  turn: 'Turns',
  model: 'Model calls',
  tool: 'Tool calls',
  phase: 'Phases',
  request: 'Waiting for a person',
};

export function TimelineView({ bench }: { bench: Workbench }): JSX.Element {
  const { story, table } = bench.inspection;
  if (story.isFarBehind || bench.loading.value) return <p class="empty">Reading the events…</p>;
  const lanes = lanesOf(story.items, (item) =>
    bench.isUnderWay(item) ? Math.max(now.value, Date.now()) : undefined,
  );
  const totals = TIMED_KINDS.map((kind) => ({ kind, ...totalOf(lanes, kind) }));
  const untimed = totals.reduce((sum, total) => sum + total.untimed, 0);
  return (
    <>
      <dl class="totals">
        {totals.map(
          ({ kind, count, ms, untimed: without }) =>
            count > 0 && (
              <div key={kind} class={kind}>
                <dt>
                  {TOTALS[kind]} ({amount(count)})
                </dt>
                <dd>
                  {without === count
                    ? 'No times'
                    : `${without > 0 ? 'At least ' : ''}${duration(ms)}`}
                </dd>
              </div>
            ),
        )}
        {story.usage && (
          <div>
            <dt>Tokens</dt>
            <dd>{tokens(story.usage)}</dd>
          </div>
        )}
      </dl>
      {untimed > 0 && (
        <p class="hint untimed">
          The server gave no times for the start or end of {amount(untimed)} of these, so they have
          no bar and are not in the totals.
        </p>
      )}
      <Latest
        entries={lanes.flatMap((lane) => lane.spans.map((span) => ({ lane, span })))}
        empty="No turns, calls or requests."
        draw={({ lane, span }, position) => (
          <Bar
            key={position}
            bench={bench}
            lane={lane}
            span={span}
            withSession={table.firsts.size > 1}
          />
        )}
      />
    </>
  );
}

interface Props {
  bench: Workbench;
  lane: Lane;
  span: Span;
  withSession: boolean;
}

function Bar({ bench, lane, span, withSession }: Props): JSX.Element {
  const { item, from, to, ms, running } = span;
  const percent = (length: number): string =>
    `${(100 * length) / Math.max(1, lane.to - lane.from)}%`;
  const start = from ?? to;
  const title =
    item.kind === 'turn'
      ? [
          `Turn ${lane.number}`,
          withSession && oneLine(item.source.title, 60),
          item.usage && tokens(item.usage),
        ]
          .filter(Boolean)
          .join(' · ')
      : longTitleOf(item);
  const lacking = item.end === undefined ? 'no end' : 'no times';
  return (
    <button
      type="button"
      class={`span ${item.kind} ${item.failed ? 'failed' : ''}`}
      title={title}
      onClick={() => bench.reveal(item.first)}
    >
      <span class="what">
        {item.failed && <span class="tag danger">Failed</span>} {title}
      </span>
      <span class="track">
        {start !== undefined && (
          <span
            class={ms === undefined ? 'moment' : ''}
            style={{ left: percent(start - lane.from), width: percent(ms ?? 0) }}
          />
        )}
      </span>
      <span class="muted">
        {ms === undefined ? lacking : `${duration(ms)}${running ? ' so far' : ''}`}
      </span>
    </button>
  );
}
