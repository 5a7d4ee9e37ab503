import type { Chunk } from '@/lib/model/chunk';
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

/** A session's chunks after a receipt, oldest first. With `newest`, only the last of them. */
export async function readChunks(
  session: string,
  afterReceipt: number,
  newest = false,
): Promise<{ receipt: number; chunk: Chunk }[]> {
  const { store } = (await openLog()).transaction('chunks');
  const keys = (await store.getAllKeys(chunksOf(session, afterReceipt))).slice(newest ? -1 : 0);
  // One by one: `getAll` would unpack them all in one long task.
  const chunks = await Promise.all(keys.map((key) => store.get(key)));
  return keys.flatMap(([, receipt], index) =>
    chunks[index] ? { receipt, chunk: chunks[index] } : [],
  );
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
