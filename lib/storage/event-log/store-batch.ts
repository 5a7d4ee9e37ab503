import { pack } from '@/lib/model/chunk';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { LoggedSession, LogTransaction } from './database';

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
      dropped: 0,
      bytes: 0,
      lastSeq: 0,
    },
    ...(await sessions.get(batch.names.key)),
    ...batch.names,
    writtenAt,
  };
  session.dropped += batch.lost;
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

  for (const [index, event] of batch.events.entries()) {
    if (event.seq !== undefined && event.seq <= session.lastSeq) continue;
    session.lastSeq = event.seq ?? session.lastSeq;
    events.push(event);
    orders.push(batch.orders[index] ?? 0);
    characters += event.data.length;
    if (events.length === CHUNK_EVENTS || characters > CHUNK_CHARACTERS) await cut();
  }
  await cut();
  await sessions.put(session);
  return session.bytes - before;
}
