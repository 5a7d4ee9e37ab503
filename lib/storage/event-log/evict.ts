import type { LoggedSession, LogTransaction } from './database';

/** Deletes the oldest chunks until the log is small enough, and none was written before `since`. */
export async function evict(tx: LogTransaction, maxBytes: number, since: number): Promise<void> {
  const store = tx.objectStore('sessions');
  const sessions = new Map((await store.getAll()).map((session) => [session.key, session]));
  let bytes = [...sessions.values()].reduce((sum, session) => sum + session.bytes, 0);
  const changed = new Set<LoggedSession>();
  for await (const cursor of tx.objectStore('receipts')) {
    const info = cursor.value;
    if (bytes <= maxBytes && info.writtenAt >= since) break;
    bytes -= info.bytes;
    await Promise.all([
      cursor.delete(),
      tx.objectStore('chunks').delete([info.session, cursor.key]),
    ]);
    const session = sessions.get(info.session);
    if (!session) continue;
    session.events -= info.events;
    session.evicted += info.events;
    session.bytes -= info.bytes;
    session.filled = undefined;
    changed.add(session);
  }
  for (const session of sessions.values()) {
    const { key, events, writtenAt, lastSeq } = session;
    // Forgetting a session that its server can replay lets the history be fetched afresh.
    if (events === 0 && (writtenAt < since || lastSeq > 0)) await store.delete(key);
    else if (changed.has(session)) await store.put(session);
  }
}
