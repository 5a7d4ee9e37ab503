import { type Chunk, lengthOf, orderAt, pack, seqAt, sliceFrom } from '@/lib/model/chunk';
import { sessionKey } from '@/lib/model/inbox';
import { gapEvent, SERVER_EVENTS } from '@/lib/model/logged-event';
import {
  announceChange,
  chunksOf,
  LOG_CHANNEL,
  type LoggedSession,
  openLog,
  type ReadTransaction,
  STORES,
} from './database';

/** One read unpacks about this much, so that it never makes a long task. */
const PAGE_CHARACTERS = 2 ** 21;
const MAX_PAGE_CHUNKS = 128;

/**
 * The log at one moment. It is one transaction, so it lasts only while its user awaits nothing but
 * its own reads, and the writer waits for it.
 */
export class LogSnapshot {
  private constructor(
    private readonly tx: ReadTransaction,
    readonly sessions: Map<string, LoggedSession>,
  ) {}

  static async open(): Promise<LogSnapshot> {
    const tx = (await openLog()).transaction(STORES);
    // A failure reaches the caller through the read that it ends.
    tx.done.catch(() => {});
    const sessions = await tx.objectStore('sessions').getAll();
    return new LogSnapshot(tx, new Map(sessions.map((session) => [session.key, session])));
  }

  /** All of a session's chunks, in the order of writing. */
  async *chunks(session: string): AsyncGenerator<{ id: number; chunk: Chunk }> {
    const store = this.tx.objectStore('chunks');
    const ids = (await store.getAllKeys(chunksOf(session))).map(([, id]) => id);
    for (let at = 0, size = 4; at < ids.length; ) {
      const page = await store.getAll(chunksOf(session, ids[at - 1]), size);
      for (const chunk of page) yield { id: ids[at++] ?? 0, chunk };
      const characters = page.reduce((sum, { text }) => sum + text.length, 1);
      size = Math.min(MAX_PAGE_CHUNKS, size * 2, Math.ceil((size * PAGE_CHARACTERS) / characters));
    }
  }

  /** The events that were written last. They are counted, because merging changes the chunks' ids. */
  async newest(session: string, events: number): Promise<Chunk[]> {
    const chunks: Chunk[] = [];
    let left = events;
    if (left <= 0) return chunks;
    for await (const { value } of this.tx
      .objectStore('chunks')
      .iterate(chunksOf(session), 'prev')) {
      chunks.push(sliceFrom(value, Math.max(0, lengthOf(value) - left)));
      left -= lengthOf(value);
      if (left <= 0) break;
    }
    return chunks.reverse();
  }

  /** About this many bytes of a session's end. History is written backward, so `newest` is not that. */
  async end(session: string, bytes: number): Promise<Chunk[]> {
    const store = this.tx.objectStore('chunks');
    const keys = await store.getAllKeys(chunksOf(session));
    const infos = await Promise.all(keys.map(([, id]) => this.tx.objectStore('receipts').get(id)));
    const places = keys
      .map((key, index) => ({ key, order: 0, seq: 0, bytes: 0, ...infos[index] }))
      .sort((a, b) => a.order - b.order || a.seq - b.seq);
    const chunks: Chunk[] = [];
    let left = bytes;
    for (const place of places.reverse()) {
      const chunk = await store.get(place.key);
      if (chunk) chunks.push(chunk);
      left -= place.bytes;
      if (left <= 0) break;
    }
    return chunks.reverse();
  }

  /** Several sessions' chunks and gaps, by their first events. It reads twice, so as to hold one at a time. */
  async *inOrder(sessions: LoggedSession[]): AsyncGenerator<{ key: string; chunk: Chunk }> {
    const places: { key: string; order: number; seq: number; stored: number | Chunk }[] = [];
    for (const session of sessions) {
      const { key } = session;
      for (const gap of gapRows(session))
        places.push({ key, order: orderAt(gap, 0), seq: 0, stored: gap });
      for await (const { id, chunk } of this.chunks(key))
        places.push({ key, order: orderAt(chunk, 0), seq: seqAt(chunk, 0), stored: id });
    }
    const store = this.tx.objectStore('chunks');
    for (const { key, stored } of places.sort((a, b) => a.order - b.order || a.seq - b.seq)) {
      const chunk = typeof stored === 'number' ? await store.get([key, stored]) : stored;
      if (chunk) yield { key, chunk };
    }
  }

  /** Whether events may have been missed since a session's last one. */
  endsInGap({ connectionId, missed, lastOrder = 0 }: LoggedSession): boolean {
    const server = this.sessions.get(sessionKey({ connectionId, sessionId: SERVER_EVENTS }));
    return missed !== undefined || (server?.gapOrder ?? 0) > lastOrder;
  }
}

/** A row for each gap that a replay may yet fill, and that is therefore not stored as one. */
export function gapRows({ holes }: LoggedSession): Chunk[] {
  return holes.flatMap(({ cause, order }) =>
    cause ? pack([gapEvent(cause)], [order + 0.25]) : [],
  );
}

export async function loggedSessions(): Promise<LoggedSession[]> {
  return (await openLog()).getAll('sessions');
}

export async function clearLog(): Promise<void> {
  const tx = (await openLog()).transaction(STORES, 'readwrite');
  await Promise.all([...STORES.map((name) => tx.objectStore(name).clear()), tx.done]);
  announceChange();
}

/** Calls back now, and after each change. Returns the function that stops it. */
export function watchLog(listener: () => void): () => void {
  const channel = new BroadcastChannel(LOG_CHANNEL);
  channel.onmessage = listener;
  listener();
  return () => channel.close();
}
