import { EventTable, type Part } from './event-table';
import { hasOnlyWords, isEmpty, type Query } from './query';
import { everyEvent, Matches, type Rows } from './rows';
import { type PatternTester, Search } from './search';
import { Slices } from './slices';
import { Story } from './story';

/** Drawing after every slice would take as long as the work itself. */
const SLICES_PER_CHANGE = 5;
const NO_ROWS = new Matches(false);

/** A table, its story and its filter, kept up to date in slices of time. */
export class Inspection {
  readonly table = new EventTable();
  readonly story = new Story(this.table);
  /** Why the filter was given up. */
  failure?: string;
  readonly #everything = everyEvent(this.table);
  #search?: Search;
  /** Searches the raw text alone, to have rows to show while the story is still being read. */
  #draft?: Search;
  #working?: Promise<void>;
  #stopped = false;

  constructor(
    private readonly test: PatternTester,
    private readonly onChange: () => void,
  ) {}

  get rows(): Rows {
    if (this.failure) return NO_ROWS;
    return (this.#draft ?? this.#search)?.rows ?? this.#everything;
  }

  get isFiltering(): boolean {
    return this.#search !== undefined && this.#search.checked < this.table.length;
  }

  append(parts: Part[]): void {
    this.table.append(parts);
    this.#wake();
  }

  filter(query: Query, folds: boolean): void {
    const { table, story } = this;
    const search = (): Search => new Search(table, story.gists, query, folds);
    this.failure = undefined;
    this.#search = folds || !isEmpty(query) ? search() : undefined;
    this.#draft = !folds && !story.isComplete && hasOnlyWords(query) ? search() : undefined;
    this.#wake();
  }

  /** Resolves once all that is here has been read and filtered. */
  async settled(): Promise<void> {
    await this.#working;
  }

  stop(): void {
    this.#stopped = true;
  }

  #wake(): void {
    this.#working ??= this.#work();
  }

  async #work(): Promise<void> {
    const slices = new Slices();
    await slices.next();
    let spent = 0;
    while (!this.#stopped && (!this.story.isComplete || this.isFiltering)) {
      await this.#step(slices);
      if (!slices.isSpent) continue;
      if (++spent % SLICES_PER_CHANGE === 1) this.onChange();
      await slices.next();
    }
    this.#draft = undefined;
    this.#working = undefined;
    this.onChange();
  }

  async #step(slices: Slices): Promise<void> {
    const { story, table } = this;
    const [draft, search] = [this.#draft, this.#search];
    if (draft && draft.checked < table.length) {
      await draft.advance(table.length, slices, this.test);
      if (draft.checked === table.length) this.onChange();
    } else if (search && search.checked < story.gists.length) {
      await search.advance(story.gists.length, slices, this.test).catch((error: Error) => {
        if (search !== this.#search) return;
        this.failure = error.message;
        this.#search = undefined;
      });
    } else {
      do story.readNext();
      while (!story.isComplete && !slices.isSpent);
    }
  }
}
