import {
  bytesOf,
  type Chunk,
  ChunkBuilder,
  eventAt,
  lengthOf,
  orderAt,
  pack,
  seqAt,
} from '@/lib/model/chunk';
import {
  BEGAN_UNHEARD,
  type GapCause,
  gapEvent,
  isGap,
  type LoggedEvent,
} from '@/lib/model/logged-event';
import type { LoggedSession, LogTransaction } from './database';
import { cover } from './gaps';
import { mergeChunks } from './merge-chunks';

/** One session's events that wait to be stored. */
export interface Batch {
  names: Pick<LoggedSession, 'key' | 'connectionId' | 'sessionId'> & Partial<LoggedSession>;
  /** An earlier batch of this session was stored, or found its record. */
  hasRecord?: boolean;
  /** With a `gapEvent` wherever the writer has missed some. */
  events: LoggedEvent[];
  orders: number[];
  /** Events that never reached the disk. */
  lost: number;
  /** The `seq` of the event before these. */
  previousSeq?: number;
}

function causeOf(event: LoggedEvent): GapCause | undefined {
  const hasCause = isGap(event) && event.data !== '' && event.data !== BEGAN_UNHEARD;
  return hasCause ? (event.data as GapCause) : undefined;
}

export function newRecord({ names, hasRecord }: Batch): LoggedSession {
  return {
    kind: '',
    server: '',
    title: names.sessionId,
    events: 0,
    evicted: 0,
    lost: 0,
    holes: [],
    bytes: 0,
    lastSeq: 0,
    writtenAt: 0,
    createdAt: Date.now(),
    missed: hasRecord ? 'cleared' : undefined,
    ...names,
  };
}

/**
 * Packs the events that the log lacks, and notes in the record what was missed. Where a server
 * numbers its events, a gap is kept in the record, since a replay may yet fill it. Elsewhere it is a row.
 */
function* chunksToAdd(session: LoggedSession, batch: Batch): Generator<Chunk> {
  const builder = new ChunkBuilder();
  const isNumbered = session.lastSeq > 0 || batch.events.some(({ seq }) => seq !== undefined);
  let isEmpty = session.events + session.evicted === 0;
  let previous = batch.previousSeq ?? Infinity;
  for (const [index, event] of batch.events.entries()) {
    const { seq, origin } = event;
    const cause = causeOf(event);
    let order: number | undefined = batch.orders[index] ?? 0;
    if (cause) {
      session.missed = cause;
      previous = Infinity;
      continue;
    }
    if (isGap(event)) {
      session.gapOrder = order;
      // A new session has missed nothing, and one mark is enough for two causes.
      if ((isEmpty && event.data !== BEGAN_UNHEARD) || (session.missed && !isNumbered)) continue;
      event.data = '';
    }
    if (seq !== undefined) {
      const after = origin === 'replay' && previous < seq ? previous : seq - 1;
      const isNew = seq > session.lastSeq;
      order = cover(session, { after, upTo: seq, order, cause: session.missed });
      if (isNew) session.missed = undefined;
      previous = seq;
    } else if (session.missed && !isNumbered) {
      builder.add(gapEvent(session.missed), order - 0.5);
      session.missed = undefined;
    }
    if (order === undefined) continue;
    builder.add(event, order);
    session.lastOrder = Math.max(session.lastOrder ?? 0, order);
    isEmpty = false;
    if (builder.hasFullChunk) yield* builder.take();
  }
  yield* builder.take(true);
}

/** Changes the record, which the caller stores. */
export async function addChunks(
  tx: LogTransaction,
  session: LoggedSession,
  chunks: Iterable<Chunk>,
): Promise<void> {
  const { key, writtenAt } = session;
  for (const chunk of chunks) {
    const info = { session: key, events: lengthOf(chunk), bytes: bytesOf(chunk), writtenAt };
    const place = { order: orderAt(chunk, 0), seq: seqAt(chunk, 0) };
    const id = await tx.objectStore('receipts').add({ ...info, ...place });
    await tx.objectStore('chunks').put(chunk, [key, id]);
    session.events += info.events;
    session.bytes += info.bytes;
    session.chunksSinceMerge = (session.chunksSinceMerge ?? 0) + 1;
  }
}

/** Takes out a gap's row, and changes the record. Its chunk may have merged into an earlier one. */
export async function removeGap(
  tx: LogTransaction,
  session: LoggedSession,
  gap: { chunkId: number; order: number },
): Promise<void> {
  const receipts = tx.objectStore('receipts');
  const range = IDBKeyRange.bound([session.key, 0], [session.key, gap.chunkId]);
  const cursor = await tx.objectStore('chunks').openCursor(range, 'prev');
  const info = cursor && (await receipts.get(cursor.key[1]));
  if (!cursor || !info) return;
  const {
    value: chunk,
    key: [, id],
  } = cursor;
  const kept = Array.from({ length: lengthOf(chunk) }, (_, at) => at).filter(
    (at) => orderAt(chunk, at) !== gap.order || !isGap(eventAt(chunk, at)),
  );
  const rest = pack(
    kept.map((at) => eventAt(chunk, at)),
    kept.map((at) => orderAt(chunk, at)),
  );
  const now = { ...info, events: kept.length, bytes: bytesOf(rest) };
  if (kept.length > 0) await Promise.all([cursor.update(rest), receipts.put(now, id)]);
  else await Promise.all([cursor.delete(), receipts.delete(id)]);
  session.events += now.events - info.events;
  session.bytes += now.bytes - info.bytes;
  session.removed = (session.removed ?? 0) + 1;
}

/** Returns the bytes added, or nothing if the session has no record and needs none. */
export async function storeBatch(tx: LogTransaction, batch: Batch): Promise<number | undefined> {
  const sessions = tx.objectStore('sessions');
  const stored = await sessions.get(batch.names.key);
  if (!stored && batch.lost === 0 && batch.events.every(causeOf)) return undefined;
  const session = { ...(stored ?? newRecord(batch)), ...batch.names, writtenAt: Date.now() };
  const before = session.bytes;
  await addChunks(tx, session, chunksToAdd(session, batch));
  const isRefilled = session.lastSeq > 0 && !session.missed && session.holes.length === 0;
  session.lost = isRefilled ? 0 : session.lost + batch.lost;
  await mergeChunks(tx, session);
  await sessions.put(session);
  return session.bytes - before;
}
