import type { Frame } from './logged-event';
import type { FileChange } from './request';
import type { Resolution } from './resolution';
import type { Ending, SessionInfo, Usage } from './session';

export type EventCategory = 'run' | 'text' | 'reasoning' | 'tool' | 'request' | 'state' | 'custom';

/** The things that events are about. A `phase` is a part of start-up, or a compaction. A `retry` lasts until its end or the next sign of work. */
export type ItemKind =
  'turn' | 'model' | 'retry' | 'phase' | 'message' | 'reasoning' | 'tool' | 'request';

/** What one event does to one item. Kind and id tie a session's events together. */
export interface Step {
  kind: ItemKind;
  /** Absent when the event names none: it then means the latest item of its kind. */
  id?: string;
  /** `update` and `whole` need no earlier start; `whole` also ends the item. */
  action: 'start' | 'delta' | 'update' | 'end' | 'whole';
  /** A tool's name, a message's role (`user` or `assistant`), a phase's or request's title, or a retry's reason. */
  label?: string;
  /** A message's text or a call's JSON arguments. A `delta` appends it; other actions replace it. */
  text?: string;
  /** A call's output, or a turn's error. Appended or replaced like `text`. */
  output?: string;
  /** On the end of a turn. A later `finished` does not overrule another ending. */
  ending?: Ending;
  /** On a turn's end: while a request is open it is only a pause, and the next start resumes it. */
  mayPause?: boolean;
  /** On the end of a request, whose `id` must be the one that the driver reports. */
  resolution?: Resolution;
  /** The tool call that a request is about. */
  callId?: string;
  /** The sub-agent's session that a tool call started. */
  childSessionId?: string;
  exitCode?: number;
  failed?: boolean;
  /** A call that never ran, because a person or a rule refused it. `output` holds the reason. */
  denied?: boolean;
  /** A command that the person typed in the agent's terminal. */
  byUser?: boolean;
  durationMs?: number;
}

/** What one frame means, to the engine and to the inspector alike. */
export interface DecodedEvent<Payload = unknown> {
  type: string;
  family: EventCategory;
  /** One line of English. */
  summary: string;
  /** Why nothing more could be said about the frame. */
  flaw?: 'not-json' | 'unknown-type';
  /** The server's own time, in epoch milliseconds. */
  time?: number;
  /** Where the frame itself names it. */
  sessionId?: string;
  sessionTitle?: string;
  /** What the event says of its session, beyond its steps. */
  session?: SessionInfo;
  seq?: number;
  /** It only shows that the stream is alive. */
  isHeartbeat?: boolean;
  /** It repeats another event, and is neither logged nor applied. */
  isRedundant?: boolean;
  /** What came before it on this stream was history, and what follows is live. */
  endsReplay?: boolean;
  /** The person undid the turns from this message on. `null` restores them. */
  revertedFrom?: string | null;
  /** The undone turns are gone for good, so a later `revertedFrom: null` does not restore them. */
  commitsRevert?: boolean;
  steps?: Step[];
  changes?: FileChange[];
  /** Tokens to add to the session's total. Never a running total. */
  usage?: Usage;
  /** The parsed frame, for the backend's own driver. */
  payload?: Payload;
}

/** How to read one server's events. Pure, and fast: it runs on every frame. */
export interface Decoder<Payload = unknown> {
  decode(frame: Frame): DecodedEvent<Payload>;
  /** The arguments that name what a tool call acts on, most telling first. */
  targetKeys?: string[];
  /**
   * The dotted paths in a frame's JSON that hold structure alone: types, ids, times, outcomes. `*`
   * stands for any index of a list. Each is `[type:]path[=boolean][?kind=a|b]`: it keeps one scalar,
   * optionally only in events of one type (or a prefix ending in `*`), only of one JSON type,
   * or only beside a `kind` of those listed.
   * A redacted export keeps these and nothing else, and must decode alike.
   */
  structure?: string[];
  /** Kinds whose `delta` or `end` without a `start` is a fault in this decoder. */
  needStart: ItemKind[];
  /** History comes from the agent's own record. It has no requests, and `seq` is a place in a file. */
  replaysAgentRecord?: boolean;
  /** Whether a turn's end withdraws its requests without an event of their own. */
  turnEndClosesRequests: boolean;
}
