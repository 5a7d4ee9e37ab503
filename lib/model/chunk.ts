import { type EventOrigin, type LoggedEvent, ORIGINS } from './logged-event';

const ABSENT = -1;
/** The numbers kept for each event, in this order. */
const [ORIGIN, ORDER, AT, SEQ, CUT_FROM, START, ID_LENGTH, NAME_LENGTH, DATA_LENGTH, WIDTH] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
];

/** A chunk is full at either of these. */
export const CHUNK_LIMITS = { events: 2_000, characters: 2 ** 19 };

/**
 * A run of one session's events, as one string and one array of numbers. IndexedDB stores and
 * loads that many times faster than an object per event, and the heap holds it in far less.
 */
export interface Chunk {
  text: string;
  numbers: Float64Array;
}

/** `orders` gives each event its place among the events of all sessions. */
export function pack(events: LoggedEvent[], orders: number[]): Chunk {
  const numbers = new Float64Array(events.length * WIDTH);
  const parts: string[] = [];
  let start = 0;
  events.forEach(({ origin, at, seq, cutFrom, id, name, data }, index) => {
    const base = index * WIDTH;
    numbers[base + ORIGIN] = ORIGINS.indexOf(origin);
    numbers[base + ORDER] = orders[index] ?? 0;
    numbers[base + AT] = at ?? ABSENT;
    numbers[base + SEQ] = seq ?? ABSENT;
    numbers[base + CUT_FROM] = cutFrom ?? ABSENT;
    numbers[base + START] = start;
    numbers[base + ID_LENGTH] = id?.length ?? ABSENT;
    numbers[base + NAME_LENGTH] = name?.length ?? ABSENT;
    numbers[base + DATA_LENGTH] = data.length;
    if (id) parts.push(id);
    if (name) parts.push(name);
    parts.push(data);
    start += (id?.length ?? 0) + (name?.length ?? 0) + data.length;
  });
  return { text: parts.join(''), numbers };
}

/** One chunk of several that follow one another. */
export function concat(chunks: Chunk[]): Chunk {
  const numbers = new Float64Array(chunks.reduce((sum, chunk) => sum + chunk.numbers.length, 0));
  let [base, start] = [0, 0];
  for (const chunk of chunks) {
    numbers.set(chunk.numbers, base);
    for (const end = base + chunk.numbers.length; base < end; base += WIDTH)
      numbers[base + START] = (numbers[base + START] ?? 0) + start;
    start += chunk.text.length;
  }
  return { text: chunks.map(({ text }) => text).join(''), numbers };
}

/** A chunk's events from one of them on. */
export function sliceFrom(chunk: Chunk, from: number): Chunk {
  if (from === 0) return chunk;
  const indexes = Array.from({ length: lengthOf(chunk) - from }, (_, step) => from + step);
  return pack(
    indexes.map((index) => eventAt(chunk, index)),
    indexes.map((index) => orderAt(chunk, index)),
  );
}

/** What a chunk counts toward the log's size. A character counts as a byte. */
export function bytesOf({ text, numbers }: Chunk): number {
  return text.length + numbers.byteLength;
}

export function lengthOf({ numbers }: Chunk): number {
  return numbers.length / WIDTH;
}

export function orderAt({ numbers }: Chunk, index: number): number {
  return numbers[index * WIDTH + ORDER] ?? 0;
}

export function seqAt({ numbers }: Chunk, index: number): number {
  return numbers[index * WIDTH + SEQ] ?? ABSENT;
}

/** Compares the places of two events. Those that filled one gap in the log share an order. */
export function compareAt(a: Chunk, x: number, b: Chunk, y: number): number {
  return orderAt(a, x) - orderAt(b, y) || seqAt(a, x) - seqAt(b, y);
}

/** Where an event's id, name and data begin in `text`. Past the last event, the end of `text`. */
export function startAt({ text, numbers }: Chunk, index: number): number {
  return index * WIDTH < numbers.length ? (numbers[index * WIDTH + START] ?? 0) : text.length;
}

export function originAt({ numbers }: Chunk, index: number): EventOrigin {
  return ORIGINS[numbers[index * WIDTH + ORIGIN] ?? 0] ?? 'live';
}

export function eventAt(chunk: Chunk, index: number): LoggedEvent {
  const { text, numbers } = chunk;
  const read = (field: number): number | undefined => {
    const value = numbers[index * WIDTH + field];
    return value === ABSENT ? undefined : value;
  };
  let end = read(START) ?? 0;
  const cut = (field: number): string | undefined => {
    const length = read(field);
    if (length === undefined) return undefined;
    end += length;
    return text.slice(end - length, end);
  };
  return {
    origin: originAt(chunk, index),
    at: read(AT),
    seq: read(SEQ),
    id: cut(ID_LENGTH),
    name: cut(NAME_LENGTH),
    data: cut(DATA_LENGTH) ?? '',
    cutFrom: read(CUT_FROM),
  };
}

/** Packs events, as they come, into chunks within which the order never falls. */
export class ChunkBuilder {
  readonly #chunks: Chunk[] = [];
  readonly #events: LoggedEvent[] = [];
  readonly #orders: number[] = [];
  #characters = 0;

  add(event: LoggedEvent, order: number): void {
    if (order < (this.#orders.at(-1) ?? order)) this.#cut();
    this.#events.push(event);
    this.#orders.push(order);
    this.#characters += event.data.length;
    const { events, characters } = CHUNK_LIMITS;
    if (this.#events.length === events || this.#characters > characters) this.#cut();
  }

  /** Hands over the chunks that are full, and with `all` the last one too. */
  take(all = false): Chunk[] {
    if (all) this.#cut();
    return this.#chunks.splice(0);
  }

  get hasFullChunk(): boolean {
    return this.#chunks.length > 0;
  }

  #cut(): void {
    if (this.#events.length === 0) return;
    this.#chunks.push(pack(this.#events.splice(0), this.#orders.splice(0)));
    this.#characters = 0;
  }
}
