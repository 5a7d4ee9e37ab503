import type { DecodedEvent, Step } from './decoder';
import type { Frame, LoggedEvent } from './logged-event';
import type { SessionRef } from './session';
import type { LogSettings } from './settings';

export interface SessionLabel {
  kind: string;
  server: string;
  title: string;
  /** The session that started this one, if it is a sub-agent's. */
  parentId?: string;
}

/** Positions in an agent's own record of a session. Without `before`, it reaches to the end. */
export interface RecordRange {
  after: number;
  before?: number;
}

/** The latest part of a range. The page before it ends at `from`. */
export interface RecordPage {
  /** Oldest first. An entry without a frame stands for a row that cannot be read. */
  entries: { position: number; frame?: Frame }[];
  from: number;
  to: number;
}

/** The record of a session whose live events carry no position. */
export interface RecordSource {
  /** Resolves to nothing if the server has no record of the session. */
  read(range: RecordRange): Promise<RecordPage | undefined>;
  decode(frame: Frame): DecodedEvent;
  /** Someone is still looking at the session. */
  isWanted(): boolean;
}

/** The writing side of the event log. Nothing here throws or rejects, not even on a full disk. */
export interface EventSink {
  configure(settings: LogSettings): void;
  /**
   * On the path from stream to badge, so it only buffers. Takes ownership of the event. Its `steps`
   * tell whether it holds the output of a call that read a secrets file, which is not stored.
   */
  append(connectionId: string, sessionId: string, event: LoggedEvent, steps?: Step[]): void;
  /** Names a session, so that its events can be found when its server is gone. Cheap to repeat. */
  label(session: SessionRef, names: SessionLabel): void;
  /** The `seq` up to which the log has a session whole, or 0. */
  lastSeq(session: SessionRef): Promise<number>;
  /** Adds what the log lacks of a session's record. Its stream must be open. */
  fill(session: SessionRef, source: RecordSource): Promise<void>;
  /** Resolves once everything appended so far is stored. Does not hurry the writing. */
  stored(): Promise<void>;
}
