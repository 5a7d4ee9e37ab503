import { lastAtMost } from '@/lib/model/binary-search';
import type { Interval } from '../events/item';

/** What a turn's time goes to. Where several are under way, the earliest here counts. */
export const ACTIVITIES = ['person', 'tool', 'unknown', 'model'] as const;
export type Activity = (typeof ACTIVITIES)[number];

export interface Segment extends Interval {
  activity: Activity;
}

/** Divides an interval so that each moment has one activity. What nothing claims is the model's. */
export function partition({ from, to }: Interval, claims: Segment[]): Segment[] {
  const edges = claims
    .filter((claim) => claim.to > from && claim.from < to)
    .flatMap(({ activity, ...claim }) => [
      { at: Math.max(from, claim.from), activity, change: 1 },
      { at: Math.min(to, claim.to), activity, change: -1 },
    ])
    .sort((a, b) => a.at - b.at);
  const underWay = { person: 0, tool: 0, unknown: 0, model: 1 };
  const segments: Segment[] = [];
  let reached = from;
  function extendTo(at: number): void {
    if (at <= reached) return;
    const activity = ACTIVITIES.find((each) => underWay[each] > 0) ?? 'model';
    const last = segments.at(-1);
    if (last?.activity === activity) last.to = at;
    else segments.push({ from: reached, to: at, activity });
    reached = at;
  }
  for (const { at, activity, change } of edges) {
    extendTo(at);
    underWay[activity] += change;
  }
  extendTo(to);
  return segments;
}

/** The parts of a partition that lie in an interval. */
export function clip(segments: Segment[], { from, to }: Interval): Segment[] {
  const startOf = (at: number): number => segments[at]?.from ?? 0;
  const first = Math.max(0, lastAtMost(segments.length, startOf, from));
  return segments
    .slice(first, lastAtMost(segments.length, startOf, to) + 1)
    .map((each) => ({ ...each, from: Math.max(from, each.from), to: Math.min(to, each.to) }))
    .filter((each) => each.to > each.from);
}

export function totalsOf(segments: Segment[], within?: Interval): Record<Activity, number> {
  const totals = { person: 0, tool: 0, unknown: 0, model: 0 };
  for (const { from, to, activity } of segments) {
    const length = Math.min(to, within?.to ?? to) - Math.max(from, within?.from ?? from);
    totals[activity] += Math.max(0, length);
  }
  return totals;
}

/** For drawing: where many segments share one of `parts`, the activity that fills most of it. */
export function coarsen(segments: Segment[], within: Interval, parts: number): Segment[] {
  if (segments.length <= parts) return clip(segments, within);
  const width = (within.to - within.from) / parts;
  return Array.from({ length: parts }, (_, part) => within.from + part * width).flatMap((from) => {
    const inPart = clip(segments, { from, to: from + width });
    if (inPart.length <= 2) return inPart;
    const totals = totalsOf(inPart);
    const activity = ACTIVITIES.reduce((most, each) => (totals[each] > totals[most] ? each : most));
    return { from, to: from + width, activity };
  });
}
