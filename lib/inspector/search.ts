import type { EventTable } from './event-table';
import { matches, type Query } from './query';
import { Matches } from './rows';
import type { Slices } from './slices';
import type { Gist } from './story';

/**
 * Says of each list of texts whether every pattern is found in one of them. It runs where it can
 * be stopped, and rejects with a sentence for the person when it had to be.
 */
export type PatternTester = (patterns: string[], texts: string[][]) => Promise<boolean[]>;

const BATCH_EVENTS = 5_000;
const BATCH_CHARACTERS = 2 ** 20;

/** One filter's progress through a table. */
export class Search {
  readonly rows: Matches;
  checked = 0;

  constructor(
    private readonly table: EventTable,
    private readonly gists: Gist[],
    private readonly query: Query,
    folds: boolean,
  ) {
    this.rows = new Matches(folds);
  }

  /** Checks one batch of the events before `end`. */
  async advance(end: number, slices: Slices, test: PatternTester): Promise<void> {
    const { table, gists, query } = this;
    let found: number[] = [];
    let at = this.checked;
    for (let characters = 0; at < end && found.length < BATCH_EVENTS; ) {
      const event = table.event(at);
      if (matches(query, event, gists[at])) found.push(at);
      characters += event.data.length;
      at++;
      if (characters > BATCH_CHARACTERS || (at % 256 === 0 && slices.isSpent)) break;
    }
    if (query.patterns.length > 0 && found.length > 0) {
      const texts = found.map((index) => {
        const { type = '', summary = '' } = gists[index] ?? {};
        return [table.event(index).data, type, summary];
      });
      const passed = await test(query.patterns, texts);
      found = found.filter((_, position) => passed[position]);
    }
    for (const index of found) this.rows.add(index, gists[index]);
    this.checked = at;
  }
}
