import { evictionText } from '@/lib/inspector/events/describe';
import type { EventTable } from '@/lib/inspector/events/event-table';

const BOUNDARIES = { replay: 'Replayed history', live: 'Live' };

/** What to say above an event, by its index. */
export function dividersOf(table: EventTable): Map<number, string> {
  const dividers = new Map([...table.boundaries].map(([index, to]) => [index, BOUNDARIES[to]]));
  for (const [{ evicted }, index] of table.firsts) {
    if (evicted === 0) continue;
    dividers.set(index, [evictionText(evicted), dividers.get(index)].filter(Boolean).join(' · '));
  }
  return dividers;
}
