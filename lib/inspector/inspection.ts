import type { DecodedEvent } from '@/lib/model/decoder';
import { describeEvent } from './events/describe';
import { EventIndex } from './events/event-index';
import { EventTable } from './events/event-table';
import type { SessionChunk } from './events/session';
import { isRawQuery, parseTerms, type Query } from './filter/query';
import { Rows } from './filter/rows';
import { type PatternTester, Search } from './filter/search';
import { TimeSlices } from './time-slices';

/** Drawing after every slice would take as long as the work itself. */
const SLICES_PER_CHANGE = 6;

/** A table, its index and its filter, kept up to date in slices of time. */
export class Inspection {
  readonly table = new EventTable();
  readonly index = new EventIndex(this.table);
  /** Those of the last filter, until the next has some to show. */
  rows = new Rows();
  /** Why the filter was given up. */
  failure?: string;
  #search?: Search = new Search(this.table, this.index, parseTerms(''));
  /** Searches the raw text alone, to have rows to show while the index is still being built. */
  #rawSearch?: Search;
  #working?: Promise<void>;
  #stopped = false;

  constructor(
    private readonly test: PatternTester,
    private readonly onChange: () => void,
  ) {}

  /** Whether the rows may yet change without a new event. */
  get isFiltering(): boolean {
    return this.#search !== undefined && this.#search.checked < this.table.length;
  }

  describe(index: number): DecodedEvent {
    return describeEvent(this.table.event(index), this.table.session(index).decoder);
  }

  append(parts: SessionChunk[]): void {
    this.table.append(parts);
    this.#working ??= this.#work();
  }

  filter(query: Query): void {
    const { table, index } = this;
    this.failure = undefined;
    this.#search = new Search(table, index, query);
    this.#rawSearch =
      index.isFarBehind && isRawQuery(query) ? new Search(table, undefined, query) : undefined;
    this.#working ??= this.#work();
  }

  /** Resolves once all that is here has been indexed and filtered. */
  async settled(): Promise<void> {
    await this.#working;
  }

  stop(): void {
    this.#stopped = true;
  }

  async #work(): Promise<void> {
    const slices = new TimeSlices();
    await slices.next();
    let spent = 0;
    while (!this.#stopped && (this.index.length < this.table.length || this.isFiltering)) {
      await this.#step(slices);
      if (!slices.isSpent) continue;
      // Half of a raw search would show rows that jump, and the whole is soon done.
      if (++spent % SLICES_PER_CHANGE === 0 && !this.#rawSearch?.canAdvance) this.#publish();
      await slices.next();
    }
    this.#rawSearch = undefined;
    this.#working = undefined;
    this.#publish();
  }

  async #step(slices: TimeSlices): Promise<void> {
    const { index, table } = this;
    const [rawSearch, search] = [this.#rawSearch, this.#search];
    if (rawSearch?.canAdvance) {
      await rawSearch.advance(slices, this.test);
      if (!rawSearch.canAdvance) this.#publish();
    } else if (search?.canAdvance) {
      await search.advance(slices, this.test).catch((error: Error) => {
        if (search !== this.#search) return;
        this.failure = error.message;
        this.#search = undefined;
      });
    } else {
      do index.readNext();
      while (index.length < table.length && (index.length % 16 !== 0 || !slices.isSpent));
    }
  }

  #publish(): void {
    if (this.#stopped) return;
    this.rows = (this.#rawSearch ?? this.#search)?.rows ?? new Rows();
    this.onChange();
  }
}
