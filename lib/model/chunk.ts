import type { EventOrigin, LoggedEvent } from './logged-event';

const ORIGINS: EventOrigin[] = ['live', 'replay', 'sent', 'reply', 'reconnect'];
const ABSENT = -1;
/** The numbers kept for each event, in this order. */
const [ORIGIN, ORDER, AT, SEQ, CUT_FROM, START, ID_LENGTH, NAME_LENGTH, DATA_LENGTH, WIDTH] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
];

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

export function lengthOf({ numbers }: Chunk): number {
  return numbers.length / WIDTH;
}

export function orderAt({ numbers }: Chunk, index: number): number {
  return numbers[index * WIDTH + ORDER] ?? 0;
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
