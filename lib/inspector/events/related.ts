import type { EventIndex } from './event-index';
import type { Item } from './item';

const ENDS: Partial<Record<Item['kind'], [start: string, end: string]>> = {
  request: ['request', 'resolution'],
  tool: ['call', 'result'],
};

/** The other events that belong with one, by what they are to it. */
export function relatedEvents(
  events: EventIndex,
  index: number,
): { label: string; index: number }[] {
  const item = events.itemAt(index);
  const [start, end] = (item && ENDS[item.kind]) ?? ['start', 'end'];
  const other = events.exchanges.get(index);
  const links: [string, number | undefined][] = [
    [start, item?.first === item?.end ? undefined : item?.first],
    ['answer', item?.answer === other ? undefined : item?.answer],
    [other !== undefined && other < index ? 'post' : 'reply', other],
    [end, item?.end],
  ];
  return links.flatMap(([label, to]) =>
    to === undefined || to === index ? [] : { label, index: to },
  );
}
