import type { EventTable } from '@/lib/inspector/events/event-table';
import { count } from '@/lib/model/text';

const BOUNDARIES = { replay: 'Replayed history', live: 'Live' };

/** What to say above an event, by its index. */
export function dividersOf(table: EventTable): Map<number, string> {
  const dividers = new Map([...table.boundaries].map(([index, to]) => [index, BOUNDARIES[to]]));
  for (const [{ evicted }, index] of table.firsts) {
    if (evicted === 0) continue;
    const label = `${count(evicted, 'earlier event')} evicted to keep within limits`;
    dividers.set(index, [label, dividers.get(index)].filter(Boolean).join(' · '));
  }
  return dividers;
}
