import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type Activity, totalsOf } from '@/lib/inspector/analysis/segments';
import type { Lane } from '@/lib/inspector/analysis/timeline';
import type { Interval } from '@/lib/inspector/events/item';
import type { Usage } from '@/lib/model/session';
import { duration, tokens } from '../format';

const LABELS: Record<Activity, string> = {
  model: 'Model',
  tool: 'Tools',
  person: 'Person',
  unknown: 'Unknown',
};

interface Props {
  lanes: Lane[];
  range: Interval;
  usage?: Usage;
}

/** Where the turns' time went. A sub-agent's time is already that of the call which started it. */
export function Totals({ lanes, range, usage }: Props): JSX.Element {
  const segments = useMemo(
    () => lanes.flatMap(({ depth, segments }) => (depth === 0 ? segments : [])),
    [lanes],
  );
  const totals = totalsOf(segments, range);
  const whole = Object.values(totals).reduce((sum, ms) => sum + ms, 0);
  return (
    <dl class="totals">
      <div>
        <dt>In turns</dt>
        <dd>{duration(whole)}</dd>
      </div>
      {(Object.keys(LABELS) as Activity[]).map(
        (activity) =>
          (activity !== 'unknown' || totals.unknown > 0) && (
            <div key={activity}>
              <dt data-activity={activity}>{LABELS[activity]}</dt>
              <dd>{duration(totals[activity])}</dd>
            </div>
          ),
      )}
      {usage && (
        <div>
          <dt>Tokens</dt>
          <dd>{tokens(usage)}</dd>
        </div>
      )}
    </dl>
  );
}
