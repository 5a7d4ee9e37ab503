import type {
  Connection,
  KnownServer,
  Manifest,
  Pairing,
  Problem,
  ServerSetup,
} from '@/lib/model/connection';
import type { DecodedEvent, Decoder } from '@/lib/model/decoder';
import type { Delivery } from '@/lib/model/delivery';
import type { RecordPage, RecordRange } from '@/lib/model/event-sink';
import type { Frame } from '@/lib/model/logged-event';
import type { AgentRequest, Answer, RequestRef } from '@/lib/model/request';
import type { Resolution } from '@/lib/model/resolution';
import type { Command, CommandCall, Session, SessionInfo } from '@/lib/model/session';
import type { TurnRef, TurnWork } from '@/lib/model/turn-work';
import type { Client, Fetch } from '@/lib/stream/http';
import type { StreamListener } from '@/lib/stream/reconnect';

/** One kind of server. `Payload` is what its decoder hands to its driver. */
export interface Backend<Payload = unknown> {
  manifest: Manifest;
  decoder: Decoder<Payload>;
  /** Tries a connection's settings. Rejects with a `ServerError` that says what is wrong. */
  test(access: Access): Promise<void>;
  /** Redeems a link that the manifest recognised. Rejects with a `ServerError`. */
  pair?(link: URL, fetch: Fetch, known?: KnownServer[]): Promise<Pairing>;
  /** Contacts nothing yet. Throws a `ServerError` for options that cannot be used. */
  connect(context: DriverContext): Driver<Payload>;
}

/** What it takes to reach one server. */
export interface Access {
  /** Its `options` hold every field of the backend's manifest. */
  connection: Connection;
  secret: string;
  fetch: Fetch;
}

/**
 * Knows one server's wire. It keeps no list of requests and schedules no checks: it says what the
 * server said, as plain data, and the engine decides what that changes. Any method may throw.
 */
export interface Driver<Payload = unknown> {
  /** The check that finds new requests. Keep it short, and leave details to `reads`. */
  snapshot(): Promise<Snapshot>;
  /**
   * Reads whether one request still waits: before each answer, and again if the answer's fate is
   * unknown. In the second case `sent` is that answer, and `settled` should say how it ended.
   */
  checkRequest(request: AgentRequest, sent?: Answer): Promise<Update>;
  /** Runs one of the `reads` that an update asked for. */
  read?(read: Read): Promise<Update>;
  /** The streams that are wanted now. Asked again after each check. */
  streams?(): StreamSpec[];
  /** Called for each event once the engine has applied its steps. */
  onEvent?(event: DecodedEvent<Payload>, source: EventContext): Update | undefined;
  /** Catches up on a session that no stream told of. Events after `afterSeq` go to `context.replay`. */
  history?(sessionId: string, afterSeq: number): Promise<Update>;
  /**
   * In place of `history`, for a server whose live events carry no `seq`. Reads a page of the agent's
   * own record, which goes to the log alone. Resolves to nothing if there is no record.
   */
  record?(sessionId: string, range: RecordRange): Promise<RecordPage | undefined>;
  /** Adds to a card what depends on other requests or on options, just before it is shown. */
  present?(request: AgentRequest): AgentRequest;
  respond(request: AgentRequest, answer: Answer): Promise<Delivery>;
  /** What the person may tell a session to do now. */
  commands(session: Omit<Session, 'commands'>): Command[];
  command(sessionId: string, call: CommandCall): Promise<Delivery>;
  /**
   * For a server that cannot drop a repeated `attemptId`: looks for the person's message after a
   * `position` that an earlier call gave. Without `after`, only the position is wanted.
   */
  findMessage?(sessionId: string, text: string, after?: string): Promise<MessageSearch | undefined>;
  /** Reads what a session's latest turn did, sub-agents included, from the agent's own record. */
  work?(turn: TurnRef): Promise<TurnWork>;
  /** Tells the server whether the inbox is in view: when that changes, and when a stream opens. */
  presence?(isLooking: boolean): Promise<void>;
  /** Small, plain JSON for the next worker's `context.checkpoint`. It may be dropped. */
  checkpoint?(): unknown;
  /** The longest pause between checks while they fail. By default 30 s. */
  maxBackoffMs?: number;
}

/** What the engine lends to a driver. */
export interface DriverContext extends Access {
  /** Aborts when the connection is edited, paused or removed. For reads: a post outlives it. */
  signal: AbortSignal;
  /** Saved together with the sessions' cursors and the revisions of the reads. */
  checkpoint: unknown;
  /** The open requests, placeholders included: of one session, or of all. */
  requests(sessionId?: string): AgentRequest[];
  session(sessionId: string): Omit<Session, 'commands'> | undefined;
  /** The `seq` of the last event of a session that was applied, or 0. */
  cursor(sessionId: string): number;
  /** Whether the stream with this key is open, and past its replay. */
  isLive(streamKey: string): boolean;
  /** The sessions that someone is looking at. */
  watched(): string[];
  /** Decodes, logs and applies recorded events, oldest first, as if a stream had replayed them. */
  replay(sessionId: string, frames: Frame[]): void;
  /** Sends a write and logs both sides. Never rejects. */
  post(post: Post): Promise<PostReply>;
  /** Stores a renewed secret, which restarts the driver. */
  saveSecret(secret: string): Promise<void>;
}

/** What a read or an event revealed. */
export interface Update {
  /** New or changed sessions. */
  sessions?: (SessionInfo & { id: string })[];
  /**
   * The ids of all open sessions. Any other is forgotten, even one in `sessions`, unless it was heard
   * of after the read began. Its last turn stays.
   */
  listed?: string[];
  /** Sessions that were deleted or are no longer followed. All that still waits in them is dropped. */
  removed?: string[];
  requests?: ReportedRequest[];
  /** Where `requests` is complete. A known request in any of these scopes that it lacks is closed. */
  covers?: Scope[];
  /** Requests that are over, and how. Also explains one that was closed a moment ago. */
  settled?: Settlement[];
  /** More to read. */
  reads?: Read[];
  /** Only a new check can tell what is true now. */
  recheck?: boolean;
}

/** Its `reads` are all that are still wanted. Those that an earlier check asked for are dropped. */
export interface Snapshot extends Update {
  /** From the start of this check to the start of the next. */
  nextCheckMs: number;
  /** Why the count may be too low, although the check itself worked. */
  blindSpot?: Problem;
  /** News for the person. Each id is announced once, and shown for as long as checks report it. */
  notices?: Notice[];
  setup?: ServerSetup;
}

export interface Notice {
  id: string;
  text: string;
}

/** The requests that have every field given here, with the same value. `{}` is all requests. */
export interface Scope
  extends Partial<Pick<AgentRequest, 'sessionId' | 'id' | 'kind' | 'nonBlocking' | 'partial'>> {
  /** Fields of the request's `wire`. */
  wire?: Record<string, string | number>;
  except?: Scope[];
}

/** A request that waits. Make it with the functions of `report.ts`. */
export interface ReportedRequest extends Pick<AgentRequest, 'sessionId' | 'kind'> {
  /** Without an id it is a placeholder, until the session's first request of this kind is read. */
  id?: string;
  /**
   * Without a card it counts as unreadable. The same id with other content is a new request, so a
   * card that will still grow must be `partial`.
   */
  card?: AgentRequest;
  /** The server never reuses this id, so other content is a new version of this request. */
  hasUniqueId?: boolean;
}

export interface Settlement extends RequestRef {
  resolution?: Resolution;
  /** Whether it was our answer, where the server's record shows that. */
  ours?: boolean;
}

/** A further read. The engine has `Driver.read` run it once for each `revision`, and retries it. */
export interface Read {
  /** What to read, in the driver's own words: "queue", "folder". */
  kind: string;
  /** Whose it is: a session's id, a folder. A failure is shown on that session's placeholders. */
  id: string;
  revision?: string;
  /** Runs again after this long although the revision is the same. Only a few do in each check. */
  maxAgeMs?: number;
  /** The count cannot be trusted before it has run once, nor while it fails. */
  essential?: boolean;
}

export interface StreamSpec {
  /** Another key closes the stream and opens a new one. */
  key: string;
  /** Streams share four connections to each origin. */
  origin: string;
  /**
   * The session that it belongs to. Without one it covers a whole server, which is online only once
   * it is open and a check has run since. Its events then name their own sessions.
   */
  sessionId?: string;
  /** Lower goes first. Whole-server streams go before all others. */
  priority?: number;
  /**
   * Its frames are history until one says `endsReplay`. On any other stream, a gap in `seq` is
   * filled from `history` before the events after it count.
   */
  replays?: boolean;
  /** `subscribeSse` or the like. Resolves when the signal aborts, or the server ends it for good. */
  subscribe(listener: StreamListener): Promise<void>;
  onOpen?(): Update | undefined;
}

export interface EventContext {
  sessionId: string;
  /** Absent for frames given to `context.replay`. */
  streamKey?: string;
  /** Not history. */
  live: boolean;
  /** False if its `seq` is not past the cursor, so that its steps were applied before. */
  isNew: boolean;
}

export interface MessageSearch {
  /** Where the session's messages end now. An empty position stands for their start. */
  position: string;
  isFound: boolean;
}

export interface Post {
  /** The session in whose log it belongs. */
  sessionId: string;
  url: string;
  body?: object;
  method?: 'POST' | 'DELETE';
  /** From the background, or from a tab on the URL's origin, opened at `landingPath` if need be. */
  via: Client | { landingPath: string };
}

/** A reply of any status, or why there is none. `deliveryOf` gives its usual reading. */
export type PostReply =
  | { result: 'replied'; status: number; text: string; json: unknown }
  | { result: 'not-sent' | 'unknown'; message: string };
