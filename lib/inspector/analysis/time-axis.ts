import type { Interval } from '../events/item';

const MIN_SPAN_MS = 10;
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

/** A range moved and cut to lie within the bounds, or nothing if it then covers them. */
export function fit({ from, to }: Interval, bounds: Interval): Interval | undefined {
  const span = Math.max(MIN_SPAN_MS, to - from);
  if (span >= bounds.to - bounds.from) return undefined;
  const start = Math.min(Math.max(from, bounds.from), bounds.to - span);
  return { from: start, to: start + span };
}

/** Scales a range so that the time at `pivot`, a fraction of its width, stays where it is. */
export function zoom({ from, to }: Interval, factor: number, pivot = 0.5): Interval {
  const span = Math.max(MIN_SPAN_MS, (to - from) * factor);
  const start = from + (to - from - span) * pivot;
  return { from: start, to: start + span };
}

/** Moves a range by a fraction of its width. */
export function pan({ from, to }: Interval, by: number): Interval {
  return { from: from + (to - from) * by, to: to + (to - from) * by };
}

/** At most `most` round times in a range. `offset` is the local time's distance from UTC. */
export function ticksOf(
  { from, to }: Interval,
  most: number,
  offset: number,
): { step: number; times: number[] } {
  const least = (to - from) / Math.max(1, most);
  const step = TICK_STEPS.find((each) => each >= least) ?? Math.ceil(least / DAY) * DAY;
  const first = Math.ceil((from + offset) / step) * step - offset;
  const length = Math.floor((to - first) / step) + 1;
  return { step, times: Array.from({ length }, (_, index) => first + index * step) };
}
