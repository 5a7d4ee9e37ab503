import type { Dialect } from '@/lib/model/dialect';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { agUi } from './ag-ui';
import { describeEvent } from './describe';

/** The backends' dialects, by kind. */
export type Dialects = ReadonlyMap<string, Dialect>;

const STANDARD = 'ag-ui';
const SAMPLE_EVENTS = 1_000;

/** A kind that no backend knows is read as standard AG-UI, which at least shows its types. */
export function dialectOf(kind: string, dialects: Dialects): Dialect {
  return dialects.get(kind) ?? agUi;
}

/** The kind whose dialect makes the most of a capture. Standard AG-UI wins a tie. */
export function guessKind(events: LoggedEvent[], dialects: Dialects): string {
  const stride = Math.ceil(events.length / SAMPLE_EVENTS);
  const sample = events.filter((_, index) => index % stride === 0);
  let best = { kind: STANDARD, score: 0 };
  for (const kind of [STANDARD, ...dialects.keys()]) {
    let score = 0;
    for (const event of sample) {
      const { flaw, seq } = describeEvent(event, dialectOf(kind, dialects));
      if (!flaw) score += seq === undefined ? 1 : 2;
    }
    if (score > best.score) best = { kind, score };
  }
  return best.kind;
}
