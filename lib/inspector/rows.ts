import type { Gist } from './story';

/** The rows of the list. Each is one event, or with folding a run of deltas. */
export interface Rows {
  readonly length: number;
  /** How many events the rows hold. */
  readonly events: number;
  first(row: number): number;
  last(row: number): number;
  count(row: number): number;
  /** A row's events, or the first `limit` of them. */
  all(row: number, limit?: number): number[];
}

export function everyEvent(table: { length: number }): Rows {
  return {
    get length(): number {
      return table.length;
    },
    get events(): number {
      return table.length;
    },
    first: (row) => row,
    last: (row) => row,
    count: () => 1,
    all: (row) => [row],
  };
}

/** The events that passed a filter. */
export class Matches implements Rows {
  readonly #indexes: number[] = [];
  /** Where each row begins in `#indexes`. */
  readonly #starts: number[] = [];
  #previous?: Gist;

  constructor(private readonly folds: boolean) {}

  get length(): number {
    return this.#starts.length;
  }

  get events(): number {
    return this.#indexes.length;
  }

  add(index: number, gist: Gist | undefined): void {
    const previous = this.#previous;
    const continues =
      gist?.isDelta &&
      previous?.isDelta &&
      gist.item === previous.item &&
      gist.type === previous.type;
    if (!this.folds || !continues) this.#starts.push(this.#indexes.length);
    this.#indexes.push(index);
    this.#previous = gist;
  }

  first(row: number): number {
    return this.#indexes[this.#starts[row] ?? 0] ?? 0;
  }

  last(row: number): number {
    return this.#indexes[(this.#starts[row + 1] ?? this.events) - 1] ?? 0;
  }

  count(row: number): number {
    return (this.#starts[row + 1] ?? this.events) - (this.#starts[row] ?? 0);
  }

  all(row: number, limit = Infinity): number[] {
    const start = this.#starts[row] ?? 0;
    return this.#indexes.slice(start, start + Math.min(limit, this.count(row)));
  }
}

/** The last position below `length` whose value is at most `target`, or -1. Values must ascend. */
export function lastAtMost(
  length: number,
  valueAt: (at: number) => number,
  target: number,
): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) <= target) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The row that holds an event, or -1. */
export function rowOf(rows: Rows, index: number): number {
  const row = lastAtMost(rows.length, (at) => rows.first(at), index);
  return row >= 0 && rows.all(row).includes(index) ? row : -1;
}
