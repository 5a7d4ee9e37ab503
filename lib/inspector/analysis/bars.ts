import type { Interval, Item } from '../events/item';
import { type Activity, clip, partition, type Segment, totalsOf } from './segments';

/** When an item ran, as far as is known. */
export interface Extent extends Interval {
  /** Its start or its end was not seen, so it lasted at least this long. */
  isPartial: boolean;
  isRunning: boolean;
}

export interface Bar {
  item: Item;
  /** Absent where neither the server nor our own clock gave a time. */
  extent?: Extent;
  /** A turn's partition, for a turn and its items alike. */
  partition: Segment[];
}

/** What is known of a session beyond its items. */
export interface Clock {
  /** The time of its last event. */
  lastTime?: number;
  /** The present, if the server says that the item is under way now. */
  nowFor(item: Item): number | undefined;
  /** When the inbox first had a request that still waits. */
  askedAt(item: Item): number | undefined;
}

const BAR_KINDS: ReadonlySet<Item['kind']> = new Set([
  'model',
  'tool',
  'request',
  'retry',
  'phase',
  'gap',
]);

export function extentOf(item: Item, clock: Clock): Extent | undefined {
  const { startedAt, endedAt, durationMs, end, leftOpen, seenAt } = item;
  const now = end === undefined ? clock.nowFor(item) : undefined;
  const measured = (time: number | undefined, sign: number): number | undefined =>
    time === undefined || durationMs === undefined ? undefined : time + sign * durationMs;
  const start = startedAt ?? measured(endedAt, -1) ?? clock.askedAt(item);
  const finish = end === undefined ? now : (endedAt ?? measured(startedAt, 1));
  const lastSeen = end === undefined ? (leftOpen ? leftOpen.at : clock.lastTime) : undefined;
  const from = start ?? seenAt ?? endedAt;
  if (from === undefined) return undefined;
  // The two ends may come from different clocks.
  const to = Math.max(from, finish ?? lastSeen ?? from);
  const isPartial = start === undefined || finish === undefined;
  return { from, to, isPartial, isRunning: now !== undefined };
}

/** A turn whose start or end has no time is as long as its items show it to be. */
function turnExtent(turn: Item, members: Bar[], clock: Clock): Extent | undefined {
  const own = extentOf(turn, clock);
  if (own && !own.isPartial) return own;
  let [from, to] = [own?.from ?? Infinity, own?.to ?? -Infinity];
  for (const { extent } of members) {
    if (turn.startedAt === undefined) from = Math.min(from, extent?.from ?? from);
    if (turn.endedAt === undefined) to = Math.max(to, extent?.to ?? to);
  }
  const now = turn.end === undefined ? clock.nowFor(turn) : undefined;
  if (from > to) return undefined;
  return { from, to: now ?? to, isPartial: true, isRunning: now !== undefined };
}

function activityOf({ kind, request, durationMs }: Item): Activity | undefined {
  if (kind !== 'tool') return kind === 'request' ? 'person' : undefined;
  // An untimed wait cannot be told from the rest of its call.
  const hidesWait = request && (request.startedAt ?? request.seenAt) === undefined;
  return hidesWait && request.end !== undefined && durationMs === undefined ? 'unknown' : 'tool';
}

export function barOf(item: Item, clock: Clock): Bar[] {
  return BAR_KINDS.has(item.kind) ? [{ item, extent: extentOf(item, clock), partition: [] }] : [];
}

/** A turn's bar, then its items'. `claims` are the session's unknown times and its sub-agents' waits. */
export function barsOfTurn(turn: Item, clock: Clock, claims: Segment[]): Bar[] {
  const members = (turn.members ?? []).flatMap((item) => barOf(item, clock));
  const extent = turnExtent(turn, members, clock);
  if (!extent) return [{ item: turn, partition: [] }, ...members];
  const all = [...claims];
  for (const { item, extent: own } of members) {
    if (!own) continue;
    const activity = activityOf(item);
    if (activity) all.push({ from: own.from, to: own.to, activity });
    // A request may wait beyond the turn that ended in order to ask it.
    if (item.kind === 'request') continue;
    own.from = Math.min(Math.max(own.from, extent.from), extent.to);
    own.to = Math.min(Math.max(own.to, own.from), extent.to);
  }
  const shared = partition(extent, all);
  for (const member of members) member.partition = shared;
  return [{ item: turn, extent, partition: shared }, ...members];
}

/** A bar's colours. A model call has only the model's part of its time, and a call shows its wait. */
export function segmentsOf({ item, extent, partition: ofTurn }: Bar): Segment[] {
  if (!extent) return [];
  if (item.kind === 'turn') return ofTurn;
  const { from, to } = extent;
  if (item.kind === 'request') return [{ from, to, activity: 'person' }];
  if (item.kind !== 'tool' && item.kind !== 'model') return [{ from, to, activity: 'unknown' }];
  if (ofTurn.length === 0) return [{ from, to, activity: item.kind }];
  const during = clip(ofTurn, extent);
  if (item.kind === 'model') return during.filter(({ activity }) => activity === 'model');
  return during;
}

/** The time that a bar itself took: a call's leaves out the wait for a person. */
export function ownTimeOf(bar: Bar): number | undefined {
  const { item, extent } = bar;
  if (!extent) return item.durationMs;
  if (item.kind === 'tool' || item.kind === 'model') return totalsOf(segmentsOf(bar))[item.kind];
  return extent.to - extent.from;
}
