import type { LoggedEvent } from './logged-event';
import type { SessionRef } from './session';
import type { LogSettings } from './settings';

export interface SessionLabel {
  kind: string;
  server: string;
  title: string;
  /** The session that started this one, if it is a sub-agent's. */
  parentId?: string;
}

/** The writing side of the event log. Nothing here throws or rejects, not even on a full disk. */
export interface EventSink {
  configure(settings: LogSettings): void;
  /** On the path from stream to badge, so it only buffers. Takes ownership of the event. */
  append(connectionId: string, sessionId: string, event: LoggedEvent): void;
  /** Names a session, so that its events can be found when its server is gone. Cheap to repeat. */
  label(session: SessionRef, names: SessionLabel): void;
  /** The `seq` up to which the log has a session whole, or 0. */
  lastSeq(session: SessionRef): Promise<number>;
  /** Resolves once everything appended so far is stored. Does not hurry the writing. */
  stored(): Promise<void>;
}
