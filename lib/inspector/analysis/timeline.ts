import type { EventIndex } from '../events/event-index';
import type { Interval, Item } from '../events/item';
import type { ItemAssembler } from '../events/item-assembler';
import { familyOf, type InspectedSession } from '../events/session';
import { type Bar, barOf, barsOfTurn, type Clock, extentOf } from './bars';
import type { Segment } from './segments';

/** One session's bars. */
export interface Lane {
  session: InspectedSession;
  /** 0 unless it is a sub-agent of another lane. */
  depth: number;
  bars: Bar[];
  /** Its turns' partitions. */
  segments: Segment[];
}

export interface Timeline {
  /** Each before its sub-agents. */
  lanes: Lane[];
  /** Absent if nothing has a time. */
  bounds?: Interval;
}

export type LiveClock = Omit<Clock, 'lastTime'>;

/** The bars of turns that have ended, so that a long session is not laid out anew for each event. */
const finished = new WeakMap<Item, { last: number; bars: Bar[] }>();

function barsOf(assembler: ItemAssembler, clock: Clock, claims: Segment[]): Bar[] {
  return assembler.items.flatMap((item) => {
    if (item.kind !== 'turn') return item.turn ? [] : barOf(item, clock);
    const known = finished.get(item);
    if (known?.last === item.last) return known.bars;
    const bars = barsOfTurn(item, clock, claims);
    const isFinal = item.end !== undefined && bars.every(({ extent }) => !extent?.isRunning);
    if (isFinal && assembler.latest('turn') !== item) finished.set(item, { last: item.last, bars });
    return bars;
  });
}

function boundsOf(lanes: Lane[]): Interval | undefined {
  let [from, to] = [Infinity, -Infinity];
  for (const { bars } of lanes)
    for (const { extent } of bars) {
      from = Math.min(from, extent?.from ?? from);
      to = Math.max(to, extent?.to ?? to);
    }
  return from <= to ? { from, to: Math.max(to, from + 1) } : undefined;
}

export function timelineOf(index: EventIndex, live: LiveClock): Timeline {
  const sessions = [...index.sessions.keys()];
  const clockOf = (session: InspectedSession): Clock => ({
    ...live,
    lastTime: index.sessions.get(session)?.lastTime,
  });

  /** While a sub-agent waits for a person, so does the call that started it. */
  function subAgentWaits({ key }: InspectedSession): Segment[] {
    const family = familyOf(key, sessions);
    if (family.size === 1) return [];
    return index.notable
      .filter(
        ({ kind, session }) => kind === 'request' && session.key !== key && family.has(session.key),
      )
      .flatMap((request) => extentOf(request, clockOf(request.session)) ?? [])
      .map(({ from, to }) => ({ from, to, activity: 'person' }));
  }

  const lanes = new Map<InspectedSession, Lane>();
  function addLane(session: InspectedSession, depth: number): void {
    const assembler = index.sessions.get(session);
    if (!assembler || lanes.has(session)) return;
    const unknown = assembler.unknown.map((each): Segment => ({ ...each, activity: 'unknown' }));
    const bars = barsOf(assembler, clockOf(session), [...unknown, ...subAgentWaits(session)]);
    const segments = bars.flatMap(({ item, partition }) => (item.kind === 'turn' ? partition : []));
    lanes.set(session, { session, depth, bars, segments });
    for (const each of sessions) if (each.parentKey === session.key) addLane(each, depth + 1);
  }
  const keys = new Set(sessions.map(({ key }) => key));
  const roots = sessions.filter(({ parentKey }) => !keys.has(parentKey ?? ''));
  // The others too, in case a file's parents form a circle.
  for (const session of [...roots, ...sessions]) addLane(session, 0);
  const filled = [...lanes.values()].filter(({ bars }) =>
    bars.some((bar) => bar.item.kind !== 'gap'),
  );
  return { lanes: filled, bounds: boundsOf(filled) };
}
