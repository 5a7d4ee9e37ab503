import { compareAt, lengthOf } from '@/lib/model/chunk';
import type { SessionChunk } from './session';

interface Cursor {
  part: SessionChunk;
  offset: number;
}

function compare(a: Cursor, b: Cursor): number {
  return compareAt(a.part.chunk, a.offset, b.part.chunk, b.offset);
}

/** Emits the events of chunks in order of arrival. Chunks must come sorted by their first events. */
export class Interleaver {
  /** The chunks that are not used up, with the one that is next at the end. */
  readonly #cursors: Cursor[] = [];

  constructor(private readonly emit: (part: SessionChunk, offset: number) => void) {}

  add(part: SessionChunk): void {
    const cursor = { part, offset: 0 };
    this.flush(cursor);
    this.#insert(cursor);
  }

  /** Emits all that is held, or what comes before a cursor. */
  flush(before?: Cursor): void {
    for (let next = this.#cursors.at(-1); next; next = this.#cursors.at(-1)) {
      if (before && compare(next, before) > 0) return;
      this.emit(next.part, next.offset++);
      const rival = this.#cursors.at(-2);
      if (next.offset === lengthOf(next.part.chunk)) this.#cursors.pop();
      else if (rival && compare(next, rival) > 0) {
        this.#cursors.pop();
        this.#insert(next);
      }
    }
  }

  #insert(cursor: Cursor): void {
    const later = this.#cursors.findLastIndex((each) => compare(each, cursor) > 0);
    this.#cursors.splice(later + 1, 0, cursor);
  }
}

export function byFirstEvent(parts: SessionChunk[]): SessionChunk[] {
  return parts.toSorted((a, b) => compare({ part: a, offset: 0 }, { part: b, offset: 0 }));
}
