import { lastAtMost } from '@/lib/model/binary-search';
import { compareAt, eventAt, orderAt, originAt } from '@/lib/model/chunk';
import type { EventOrigin, LoggedEvent } from '@/lib/model/logged-event';
import { byFirstEvent, Interleaver } from './interleaver';
import type { InspectedSession, SessionChunk } from './session';

/** Where the stream changes between a server's replay and what we heard as it happened. */
export type Boundary = 'replay' | 'live';

/** Events of one or more sessions, numbered in order of arrival and left packed. */
export class EventTable {
  readonly boundaries = new Map<number, Boundary>();
  /** The index of each session's first event. */
  readonly firsts = new Map<InspectedSession, number>();
  readonly #parts: SessionChunk[] = [];
  readonly #offsets: number[] = [];
  readonly #origins = new Map<InspectedSession, EventOrigin>();

  get length(): number {
    return this.#parts.length;
  }

  get sessions(): InspectedSession[] {
    return [...this.firsts.keys()];
  }

  /** Whether these come after all that is here. History that was fetched late does not. */
  canAppend(parts: SessionChunk[]): boolean {
    const last = this.length > 0 ? this.order(this.length - 1) : -Infinity;
    return parts.every(({ chunk }) => orderAt(chunk, 0) > last);
  }

  append(parts: SessionChunk[]): void {
    const interleaver = new Interleaver((part, offset) => this.#push(part, offset));
    for (const part of byFirstEvent(parts)) interleaver.add(part);
    interleaver.flush();
  }

  part(index: number): SessionChunk {
    const part = this.#parts[index];
    if (!part) throw new RangeError(`There is no event ${index}.`);
    return part;
  }

  /** An event's position in its chunk. */
  offset(index: number): number {
    return this.#offsets[index] ?? 0;
  }

  event(index: number): LoggedEvent {
    return eventAt(this.part(index).chunk, this.offset(index));
  }

  session(index: number): InspectedSession {
    return this.part(index).session;
  }

  order(index: number): number {
    return orderAt(this.part(index).chunk, this.offset(index));
  }

  /** Where an event of another table is here: the last event that comes no later, or -1. */
  find(other: EventTable, index: number): number {
    const [{ chunk }, offset] = [other.part(index), other.offset(index)];
    const distance = (at: number): number =>
      compareAt(this.part(at).chunk, this.offset(at), chunk, offset);
    return lastAtMost(this.length, distance, 0);
  }

  #push(part: SessionChunk, offset: number): void {
    const index = this.length;
    this.#parts.push(part);
    this.#offsets.push(offset);
    const origin = originAt(part.chunk, offset);
    if (offset > 0 && origin === originAt(part.chunk, offset - 1)) return;
    const before = this.#origins.get(part.session);
    if (!this.firsts.has(part.session)) this.firsts.set(part.session, index);
    if (origin === before || (origin !== 'live' && origin !== 'replay')) return;
    this.#origins.set(part.session, origin);
    if (before || origin === 'replay') this.boundaries.set(index, origin);
  }
}
