import { type Chunk, eventAt, lengthOf, orderAt, originAt } from '@/lib/model/chunk';
import type { Decoder } from '@/lib/model/decoder';
import type { EventOrigin, LoggedEvent } from '@/lib/model/logged-event';

/** A browser cannot lay out a list much taller than this many rows. */
export const MAX_EVENTS = 500_000;

/** One session whose events are inspected. */
export interface Source {
  key: string;
  kind: string;
  title: string;
  decoder: Decoder;
  /** How many events came before the first one here, and how many never reached the disk. */
  evicted: number;
  lost: number;
}

export interface Part {
  source: Source;
  chunk: Chunk;
}

/** Where the stream changes between a server's replay and what we heard as it happened. */
export type Boundary = 'replay' | 'live';

/** Events of one or more sessions, numbered in order of arrival and left packed. */
export class EventTable {
  readonly boundaries = new Map<number, Boundary>();
  /** The index of each source's first event. */
  readonly firsts = new Map<Source, number>();
  readonly #parts: Part[] = [];
  readonly #offsets: number[] = [];
  readonly #origins = new Map<Source, EventOrigin>();

  get length(): number {
    return this.#parts.length;
  }

  /** Whether these come after all that is here. History that was fetched late does not. */
  canAppend(parts: Part[]): boolean {
    const last = this.length > 0 ? this.order(this.length - 1) : -Infinity;
    return parts.every(({ chunk }) => orderAt(chunk, 0) > last);
  }

  append(parts: Part[]): void {
    if (areInOrder(parts)) {
      for (const part of parts)
        for (let offset = 0; offset < lengthOf(part.chunk); offset++) this.#push(part, offset);
    } else {
      for (const { part, offset } of interleave(parts)) this.#push(part, offset);
    }
  }

  event(index: number): LoggedEvent {
    return eventAt(this.#part(index).chunk, this.#offsets[index] ?? 0);
  }

  source(index: number): Source {
    return this.#part(index).source;
  }

  order(index: number): number {
    return orderAt(this.#part(index).chunk, this.#offsets[index] ?? 0);
  }

  #part(index: number): Part {
    const part = this.#parts[index];
    if (!part) throw new RangeError(`There is no event ${index}.`);
    return part;
  }

  #push(part: Part, offset: number): void {
    const index = this.length;
    this.#parts.push(part);
    this.#offsets.push(offset);
    const origin = originAt(part.chunk, offset);
    const before = this.#origins.get(part.source);
    if (origin === before) return;
    if (!this.firsts.has(part.source)) this.firsts.set(part.source, index);
    if (origin !== 'live' && origin !== 'replay') return;
    this.#origins.set(part.source, origin);
    if (before || origin === 'replay') this.boundaries.set(index, origin);
  }
}

function areInOrder(parts: Part[]): boolean {
  let last = -Infinity;
  return parts.every(({ chunk }) => {
    const follows = orderAt(chunk, 0) > last;
    last = orderAt(chunk, lengthOf(chunk) - 1);
    return follows;
  });
}

function interleave(parts: Part[]): { part: Part; offset: number }[] {
  const places = parts.flatMap((part) =>
    Array.from({ length: lengthOf(part.chunk) }, (_, offset) => ({ part, offset })),
  );
  type Place = (typeof places)[number];
  const seq = ({ part, offset }: Place): number => eventAt(part.chunk, offset).seq ?? 0;
  // Events that filled one hole in the log share an order.
  return places.sort(
    (a, b) => orderAt(a.part.chunk, a.offset) - orderAt(b.part.chunk, b.offset) || seq(a) - seq(b),
  );
}
