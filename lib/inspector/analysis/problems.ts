import type { EventIndex, Fault } from '../events/event-index';
import type { Item } from '../events/item';

type Rule = Fault['rule'] | 'failed' | 'retry' | 'unresolved';

const TITLES: Record<Rule, string> = {
  failed: 'Turns that failed',
  retry: 'Retries',
  'refused-post': 'Posts that the server did not take',
  unresolved: 'Requests never resolved',
  'not-json': 'Frames that are not JSON',
  'unknown-type': 'Events of an unknown type',
  'no-start': 'Content without a start',
  'no-call': 'Results without a call',
};

export interface ProblemGroup {
  title: string;
  indexes: number[];
}

/** What the server says now of a request that its events leave open, if it can be asked. */
export type RequestState = 'waiting' | 'gone' | undefined;

function isUnresolved(request: Item, state: RequestState): boolean {
  const { end, leftOpen, session } = request;
  // The resolution may be among the events that are missing.
  if (end !== undefined || session.lost > 0 || leftOpen?.by === 'gap') return false;
  if (leftOpen) return state !== 'waiting';
  return state === 'gone' && !session.endsInGap;
}

export function findProblems(
  { faults, notable }: EventIndex,
  stateOf: (request: Item) => RequestState,
): ProblemGroup[] {
  const groups = new Map(Object.keys(TITLES).map((rule) => [rule, [] as number[]]));
  for (const { rule, index } of faults) groups.get(rule)?.push(index);
  for (const item of notable) {
    if (item.kind === 'turn' && item.failed) groups.get('failed')?.push(item.end ?? item.last);
    if (item.kind === 'retry') groups.get('retry')?.push(item.first);
    if (item.kind === 'request' && item.end === undefined && isUnresolved(item, stateOf(item)))
      groups.get('unresolved')?.push(item.first);
  }
  return [...groups].flatMap(([rule, indexes]) =>
    indexes.length > 0 ? { title: TITLES[rule as Rule], indexes } : [],
  );
}
