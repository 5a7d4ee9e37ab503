import { type Chunk, lengthOf } from '@/lib/model/chunk';
import {
  announceChange,
  chunksOf,
  LOG_CHANNEL,
  type LoggedSession,
  openLog,
  STORES,
} from './database';

export async function loggedSessions(): Promise<LoggedSession[]> {
  return (await openLog()).getAll('sessions');
}

export interface StoredChunk {
  session: string;
  receipt: number;
  chunk: Chunk;
}

/** One read unpacks about this much, so that it never makes a long task. */
const PAGE_CHARACTERS = 2 ** 21;
const MAX_PAGE_CHUNKS = 128;

/**
 * Every record, and the chunks after a receipt of the sessions that `wants` picks, in the order of
 * writing. Both are of one moment.
 */
export async function readLog(
  wants: (session: LoggedSession) => boolean,
  afterReceipt: number,
  signal?: AbortSignal,
): Promise<{ sessions: LoggedSession[]; chunks: StoredChunk[] }> {
  const tx = (await openLog()).transaction(['sessions', 'chunks']);
  const store = tx.objectStore('chunks');
  const sessions = await tx.objectStore('sessions').getAll();
  const chunks: StoredChunk[] = [];
  for (const { key: session } of sessions.filter(wants)) {
    const keys = await store.getAllKeys(chunksOf(session, afterReceipt));
    for (let at = 0, size = 4; at < keys.length && !signal?.aborted; ) {
      const page = await store.getAll(chunksOf(session, keys[at - 1]?.[1] ?? afterReceipt), size);
      for (const chunk of page) chunks.push({ session, receipt: keys[at++]?.[1] ?? 0, chunk });
      const characters = page.reduce((sum, { text }) => sum + text.length, 1);
      size = Math.min(MAX_PAGE_CHUNKS, size * 2, Math.ceil((size * PAGE_CHARACTERS) / characters));
    }
  }
  return { sessions, chunks: chunks.sort((a, b) => a.receipt - b.receipt) };
}

/** A session's last chunks, oldest first: as few as hold that many events. */
export async function readNewest(session: string, events: number): Promise<Chunk[]> {
  const { store } = (await openLog()).transaction('chunks');
  const chunks: Chunk[] = [];
  let held = 0;
  for await (const { value } of store.iterate(chunksOf(session), 'prev')) {
    chunks.unshift(value);
    held += lengthOf(value);
    if (held >= events) break;
  }
  return chunks;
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
