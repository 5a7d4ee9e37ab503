import { sessionKey } from '@/lib/model/inbox';
import type { SessionRef } from '@/lib/model/session';
import { openLog, STORES } from '@/lib/storage/event-log/database';
import { storeBatch } from '@/lib/storage/event-log/store-batch';

export { clearLog } from '@/lib/storage/event-log/reader';

/** The writer stores ten times a second, so this is a stream of 200 events a second. */
const EVENTS_PER_WRITE = 20;
const MS_PER_EVENT = 5;
const START = Date.now() - 86_400_000;

/** Stores TALOS frames, one on each line, that follow `before` others. */
export async function write(session: SessionRef, lines: string, before: number): Promise<void> {
  const names = { ...session, key: sessionKey(session), kind: 'talos', server: 'Desk' };
  const all = lines.split('\n').map((data, index) => {
    const seq = before + index + 1;
    return { origin: 'live' as const, data, seq, id: String(seq), at: START + seq * MS_PER_EVENT };
  });
  const tx = (await openLog()).transaction(STORES, 'readwrite', { durability: 'relaxed' });
  while (all.length > 0) {
    const events = all.splice(0, EVENTS_PER_WRITE);
    await storeBatch(tx, { names, events, orders: events.map(({ seq }) => seq), lost: 0 });
  }
  await tx.done;
}
