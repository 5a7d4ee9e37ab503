import type { Frame } from './logged-event';
import type { FileChange } from './request';
import type { Usage } from './session';

export type EventCategory = 'run' | 'text' | 'reasoning' | 'tool' | 'request' | 'state' | 'custom';

/** The things that events are about. A `phase` is a part of start-up, or a compaction. */
export type ItemKind = 'turn' | 'model' | 'phase' | 'message' | 'reasoning' | 'tool' | 'request';

/** What one event does to one item. Kind and id tie a session's events together. */
export interface Step {
  kind: ItemKind;
  /** Absent when the event names none: it then means the latest item of its kind. */
  id?: string;
  /** `update` and `whole` need no earlier start; `whole` also ends the item. */
  action: 'start' | 'delta' | 'update' | 'end' | 'whole';
  /** A tool's name, a message's role, a phase's or request's title. */
  label?: string;
  /** A message's text or a call's arguments. A `delta` appends it; other actions replace it. */
  text?: string;
  /** A call's output, or how a request or turn ended. Appended or replaced like `text`. */
  output?: string;
  exitCode?: number;
  failed?: boolean;
  durationMs?: number;
}

export interface DecodedEvent {
  type: string;
  family: EventCategory;
  /** One line of English. */
  summary: string;
  /** Why nothing more could be said about the frame. */
  flaw?: 'not-json' | 'unknown-type';
  /** The server's own time, in epoch milliseconds. */
  time?: number;
  /** Where the frame itself names them, for imported captures. */
  sessionId?: string;
  sessionTitle?: string;
  seq?: number;
  steps?: Step[];
  changes?: FileChange[];
  /** Tokens to add to the session's total. Never a running total. */
  usage?: Usage;
}

/** How to read one server's events. Pure, and never throws. */
export interface Decoder {
  decode(frame: Frame): DecodedEvent;
  /** Kinds whose `delta` or `end` without a `start` is a fault in this decoder. */
  needStart: ItemKind[];
  /** Whether a turn's end withdraws its requests without an event of their own. */
  turnEndClosesRequests: boolean;
}
