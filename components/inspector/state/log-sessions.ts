import { type Decoders, decoderOf } from '@/lib/inspector/events/decoders';
import type { InspectedSession, SessionChunk } from '@/lib/inspector/events/session';
import type { Exportable } from '@/lib/inspector/files/export';
import { sessionKey } from '@/lib/model/inbox';
import type { LoggedSession } from '@/lib/storage/event-log/database';
import { LogSnapshot } from '@/lib/storage/event-log/reader';

/** Picks, from all of the log's sessions, those to read. */
export type Selector = (records: LoggedSession[]) => LoggedSession[];

export function parentKeyOf({ connectionId, parentId }: LoggedSession): string | undefined {
  return parentId === undefined ? undefined : sessionKey({ connectionId, sessionId: parentId });
}

export function sessionOf(
  log: LogSnapshot,
  record: LoggedSession,
  decoders: Decoders,
): InspectedSession {
  const { key, sessionId: id, kind, title, evicted, lost, missed } = record;
  const [parentKey, endsInGap] = [parentKeyOf(record), log.endsInGap(record)];
  const decoder = decoderOf(kind, decoders);
  return { key, id, parentKey, kind, title, evicted, lost, endsInGap, missed, decoder };
}

/** From the log itself, since the panel may be paused or behind. */
export async function exportableLog(select: Selector, decoders: Decoders): Promise<Exportable> {
  const log = await LogSnapshot.open();
  const records = select([...log.sessions.values()]);
  const sessions = new Map(records.map((each) => [each.key, sessionOf(log, each, decoders)]));
  async function* parts(): AsyncGenerator<SessionChunk> {
    for await (const { key, chunk } of log.inOrder(records)) {
      const session = sessions.get(key);
      if (session) yield { session, chunk };
    }
  }
  const events = records.reduce((sum, record) => sum + record.events, 0);
  return { sessions: [...sessions.values()], events, parts: parts() };
}
