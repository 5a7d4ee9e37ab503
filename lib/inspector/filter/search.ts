import type { EventIndex } from '../events/event-index';
import type { EventTable } from '../events/event-table';
import type { TimeSlices } from '../time-slices';
import { matcherOf } from './matcher';
import type { Query } from './query';
import { Rows } from './rows';

/**
 * Says of each list of texts whether every pattern is found in one of them. It runs where it can
 * be stopped, and rejects with a sentence for the person when it had to be.
 */
export type PatternTester = (patterns: string[], texts: string[][]) => Promise<boolean[]>;

const BATCH_EVENTS = 5_000;
const BATCH_CHARACTERS = 2 ** 20;
const CHECK_CLOCK_EVERY = 512;

/** One filter's progress through a table, or through as much of it as is indexed. */
export class Search {
  readonly rows = new Rows();
  checked = 0;
  readonly #matches: (index: number) => boolean;
  #previous = -1;

  constructor(
    private readonly table: EventTable,
    private readonly events: EventIndex | undefined,
    private readonly query: Query,
  ) {
    this.#matches = matcherOf(table, events, query);
  }

  get canAdvance(): boolean {
    return this.checked < (this.events ?? this.table).length;
  }

  /** Checks events until the slice is spent, or for a query with patterns, one batch of them. */
  async advance(slices: TimeSlices, test: PatternTester): Promise<void> {
    const { patterns, pinned } = this.query;
    const end = (this.events ?? this.table).length;
    const candidates: { index: number; texts: string[] }[] = [];
    let at = this.checked;
    for (let characters = 0; at < end && characters < BATCH_CHARACTERS; ) {
      const index = at++;
      if (this.#matches(index) || index === pinned) {
        if (patterns.length === 0) this.#add(index);
        else {
          const texts = this.#textsOf(index);
          characters += texts[0].length;
          if (candidates.push({ index, texts }) === BATCH_EVENTS) break;
        }
      }
      if (at % CHECK_CLOCK_EVERY === 0 && slices.isSpent) break;
    }
    const texts = candidates.map((each) => each.texts);
    const passed = texts.length > 0 ? await test(patterns, texts) : [];
    for (const [position, { index }] of candidates.entries())
      if (passed[position] || index === pinned) this.#add(index);
    this.checked = at;
  }

  #textsOf(index: number): [data: string, type: string, summary: string] {
    const { table, events } = this;
    const type = events?.typeAt(index)?.name ?? '';
    return [table.event(index).data, type, events?.summaryAt(index) ?? ''];
  }

  #add(index: number): void {
    const events = this.query.folds ? this.events : undefined;
    const continuesRun =
      events?.typeAt(index)?.isDelta === true &&
      events.typeAt(index) === events.typeAt(this.#previous) &&
      events.itemAt(index) === events.itemAt(this.#previous);
    this.rows.add(index, continuesRun);
    this.#previous = index;
  }
}
