import type { LogTransaction } from './database';

/** Deletes the oldest chunks until the log is small enough, and none was written before `since`. */
export async function evict(tx: LogTransaction, maxBytes: number, since: number): Promise<void> {
  const store = tx.objectStore('sessions');
  const sessions = new Map((await store.getAll()).map((session) => [session.key, session]));
  let bytes = [...sessions.values()].reduce((sum, session) => sum + session.bytes, 0);
  for await (const cursor of tx.objectStore('receipts')) {
    const receipt = cursor.value;
    if (bytes <= maxBytes && receipt.writtenAt >= since) break;
    bytes -= receipt.bytes;
    void cursor.delete();
    void tx.objectStore('chunks').delete([receipt.session, cursor.key]);
    const session = sessions.get(receipt.session);
    if (!session) continue;
    session.events -= receipt.events;
    session.dropped += receipt.events;
    session.bytes -= receipt.bytes;
    void store.put(session);
  }
  for (const { key, events, writtenAt } of sessions.values()) {
    if (events === 0 && writtenAt < since) void store.delete(key);
  }
}
