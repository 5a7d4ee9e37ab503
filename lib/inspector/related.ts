import type { Story } from './story';
import type { Item } from './thread';

const ENDS: Partial<Record<Item['kind'], [start: string, end: string]>> = {
  request: ['request', 'resolution'],
  tool: ['call', 'result'],
};

/** The other events that belong with one, by what they are to it. */
export function relatedEvents(story: Story, index: number): { label: string; index: number }[] {
  const item = story.gists[index]?.item;
  const [start, end] = (item && ENDS[item.kind]) ?? ['start', 'end'];
  const other = story.exchanges.get(index);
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
