import type { Item } from './thread';

export const TIMED_KINDS = ['turn', 'model', 'tool', 'phase', 'request'] as const;
export type TimedKind = (typeof TIMED_KINDS)[number];

export interface Span {
  item: Item;
  /** Absent where neither the server nor our own clock gave it. */
  from?: number;
  to?: number;
  ms?: number;
  /** It had not ended by the last event, and is measured up to now. */
  running: boolean;
}

/** One turn and what happened in it, on a scale of its own: hours may pass between turns. */
export interface Lane {
  /** From 1 in each session. Absent for what happened before any turn. */
  number?: number;
  spans: Span[];
  from: number;
  to: number;
}

export interface Total {
  count: number;
  /** Time during which at least one was under way, so parallel calls count once. */
  ms: number;
  untimed: number;
}

function spanOf(item: Item, now: number | undefined): Span {
  const { startedAt, endedAt, durationMs } = item;
  const running = item.end === undefined && !item.overtaken;
  const from = startedAt ?? (endedAt && durationMs ? endedAt - durationMs : undefined);
  const measuredTo = from !== undefined && durationMs !== undefined ? from + durationMs : undefined;
  const to = measuredTo ?? (running ? now : endedAt);
  // The two ends may come from different clocks.
  const ms = from === undefined || to === undefined ? durationMs : Math.max(0, to - from);
  return { item, from, to: running && from === undefined ? undefined : to, ms, running };
}

/** `nowFor` gives the time for an item that is known to be still under way. */
export function lanesOf(items: Item[], nowFor: (item: Item) => number | undefined): Lane[] {
  const lanes = new Map<Item | Item['source'], Lane>();
  const turns = new Map<Item['source'], number>();
  for (const item of items) {
    if (!TIMED_KINDS.includes(item.kind as TimedKind)) continue;
    const owner = item.kind === 'turn' ? item : (item.turn ?? item.source);
    const lane = lanes.get(owner) ?? { spans: [], from: Infinity, to: -Infinity };
    lanes.set(owner, lane);
    if (item.kind === 'turn') {
      lane.number = (turns.get(item.source) ?? 0) + 1;
      turns.set(item.source, lane.number);
    }
    const span = spanOf(item, item.end === undefined ? nowFor(item) : undefined);
    lane.spans.push(span);
    lane.from = Math.min(lane.from, span.from ?? span.to ?? Infinity);
    lane.to = Math.max(lane.to, span.to ?? span.from ?? -Infinity);
  }
  return [...lanes.values()];
}

export function totalOf(lanes: Lane[], kind: TimedKind): Total {
  const spans = lanes.flatMap((lane) => lane.spans.filter(({ item }) => item.kind === kind));
  const total = { count: spans.length, ms: 0, untimed: 0 };
  let reached = -Infinity;
  for (const { from, ms } of spans.sort((a, b) => (a.from ?? 0) - (b.from ?? 0))) {
    if (ms === undefined) total.untimed++;
    else if (from === undefined) total.ms += ms;
    else {
      total.ms += Math.max(0, from + ms - Math.max(from, reached));
      reached = Math.max(reached, from + ms);
    }
  }
  return total;
}
