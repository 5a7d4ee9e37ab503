import { lastAtMost } from '@/lib/model/binary-search';

/** The rows of the list. Each is one event that passed the filter, or a run of folded deltas. */
export class Rows {
  readonly #indexes: number[] = [];
  /** Where each row begins in `#indexes`. */
  readonly #starts: number[] = [];

  get length(): number {
    return this.#starts.length;
  }

  /** How many events the rows hold. */
  get events(): number {
    return this.#indexes.length;
  }

  add(index: number, joinsLastRow: boolean): void {
    if (!joinsLastRow) this.#starts.push(this.events);
    this.#indexes.push(index);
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

  /** A row's events, or the first `limit` of them. */
  all(row: number, limit = Infinity): number[] {
    const start = this.#starts[row] ?? 0;
    return this.#indexes.slice(start, start + Math.min(limit, this.count(row)));
  }

  /** The row that holds an event, or else the last before it, or -1. */
  nearest(index: number): number {
    return lastAtMost(this.length, (row) => this.first(row), index);
  }

  /** The row that holds an event, or -1. */
  rowOf(index: number): number {
    const at = lastAtMost(this.events, (each) => this.#indexes[each] ?? 0, index);
    return this.#indexes[at] === index ? this.nearest(index) : -1;
  }
}
