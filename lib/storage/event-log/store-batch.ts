import { pack } from '@/lib/model/chunk';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { LoggedSession, LogTransaction } from './database';
import { cover } from './holes';

const CHUNK_EVENTS = 2_000;
const CHUNK_CHARACTERS = 2 ** 19;

/** One session's events that wait to be stored. */
export interface Batch {
  names: Pick<LoggedSession, 'key' | 'connectionId' | 'sessionId'> & Partial<LoggedSession>;
  hasRecord?: boolean;
  events: LoggedEvent[];
  orders: number[];
  /** Events that never reached the disk. */
  lost: number;
  /** The `seq` of the event before these, if none was missed in between. */
  previousSeq?: number;
}

/** Stores the events that the log lacks. Returns the bytes added. */
export async function storeBatch(tx: LogTransaction, batch: Batch): Promise<number> {
  const sessions = tx.objectStore('sessions');
  const writtenAt = Date.now();
  const session: LoggedSession = {
    ...{
      kind: '',
      server: '',
      title: batch.names.sessionId,
      events: 0,
      evicted: 0,
      lost: 0,
      holes: [],
      bytes: 0,
      lastSeq: 0,
    },
    ...(await sessions.get(batch.names.key)),
    ...batch.names,
    writtenAt,
  };
  session.lost += batch.lost;
  const before = session.bytes;

  let events: LoggedEvent[] = [];
  let orders: number[] = [];
  let characters = 0;
  async function cut(): Promise<void> {
    if (events.length === 0) return;
    const chunk = pack(events, orders);
    const bytes = chunk.text.length + chunk.numbers.byteLength;
    const receipt = { session: session.key, events: events.length, bytes, writtenAt };
    await tx
      .objectStore('chunks')
      .put(chunk, [session.key, await tx.objectStore('receipts').add(receipt)]);
    session.events += events.length;
    session.bytes += bytes;
    [events, orders, characters] = [[], [], 0];
  }

  let previous = batch.previousSeq ?? Infinity;
  for (const [index, event] of batch.events.entries()) {
    const { seq, origin } = event;
    let order = batch.orders[index];
    if (seq !== undefined) {
      const after = origin === 'replay' && previous < seq ? previous : seq - 1;
      order = cover(session, after, seq, order ?? 0);
      previous = seq;
    }
    if (order === undefined) continue;
    // Readers count on the order never falling within a chunk.
    if (order < (orders.at(-1) ?? 0)) await cut();
    events.push(event);
    orders.push(order);
    characters += event.data.length;
    if (events.length === CHUNK_EVENTS || characters > CHUNK_CHARACTERS) await cut();
  }
  await cut();
  await sessions.put(session);
  return session.bytes - before;
}
