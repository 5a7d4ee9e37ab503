import type { Fault, Story } from './story';
import type { Item } from './thread';

type Rule = Fault['rule'] | 'unresolved';

const TITLES: Record<Rule, string> = {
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
export type Standing = 'waiting' | 'gone' | undefined;

export function findProblems(story: Story, standing: (request: Item) => Standing): ProblemGroup[] {
  const groups = new Map(Object.keys(TITLES).map((rule) => [rule, [] as number[]]));
  for (const { rule, index } of story.faults) groups.get(rule)?.push(index);
  for (const request of story.requests) {
    // With events lost, the resolution may be among them.
    if (request.end !== undefined || request.source.lost > 0) continue;
    const now = standing(request);
    if (now === 'gone' || (now === undefined && request.overtaken))
      groups.get('unresolved')?.push(request.first);
  }
  return [...groups].flatMap(([rule, indexes]) =>
    indexes.length > 0 ? { title: TITLES[rule as Rule], indexes } : [],
  );
}
