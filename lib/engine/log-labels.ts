import type { Connection } from '@/lib/model/connection';
import type { EventSink } from '@/lib/model/event-sink';
import { SERVER_EVENTS } from '@/lib/model/logged-event';
import type { TrackedSession } from './sessions/tracked-session';

/** Gives the event log the names under which the inspector lists these sessions. */
export function labelLog(log: EventSink, connection: Connection, sessions: TrackedSession[]): void {
  const { id: connectionId, kind, name: server } = connection;
  const label = (sessionId: string, title: string, parentId?: string): void =>
    log.label({ connectionId, sessionId }, { kind, server, title, parentId });
  label(SERVER_EVENTS, 'Server events');
  for (const { id, info } of sessions)
    if (info) label(id, (info.title || info.placeholderTitle)?.slice(0, 200) || id, info.parentId);
}
