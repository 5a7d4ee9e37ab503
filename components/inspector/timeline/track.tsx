import type { JSX } from 'preact';
import { ACTIVITIES, coarsen, type Segment } from '@/lib/inspector/analysis/segments';
import type { Interval } from '@/lib/inspector/events/item';

const WIDTH = 1000;
const PARTS = 500;

export function percentOf(time: number, { from, to }: Interval): number {
  return (100 * (time - from)) / (to - from);
}

/** Where an interval lies in a range, cut to it. */
export function placeOf({ from, to }: Interval, range: Interval): { left: string; width: string } {
  const left = Math.max(0, percentOf(from, range));
  return { left: `${left}%`, width: `${Math.min(100, percentOf(to, range)) - left}%` };
}

/** Segments in their activities' colours, as one shape for each. */
export function Track({ segments, range }: { segments: Segment[]; range: Interval }): JSX.Element {
  const drawn = coarsen(segments, range, PARTS);
  const x = (time: number): string => ((percentOf(time, range) * WIDTH) / 100).toFixed(1);
  return (
    <svg viewBox={`0 0 ${WIDTH} 1`} preserveAspectRatio="none" aria-hidden="true">
      {ACTIVITIES.map((activity) => (
        <path
          key={activity}
          data-activity={activity}
          d={drawn
            .filter((segment) => segment.activity === activity)
            .map(({ from, to }) => `M${x(from)} 0H${x(to)}V1H${x(from)}Z`)
            .join('')}
        />
      ))}
    </svg>
  );
}
