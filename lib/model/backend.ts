import type { Connection, ConnectionStatus, Manifest, Problem } from './connection';
import type { Decoder } from './decoder';
import type { LoggedEvent } from './logged-event';
import type { AgentRequest, Answer, SendResult } from './request';
import type { CommandCall, Session } from './session';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** What it takes to reach one server. */
export interface Access {
  /** Its `options` hold every field of the backend's manifest. */
  connection: Connection;
  secret: string;
  fetch: Fetch;
}

export interface TabPost {
  url: string;
  body: string;
}

/** `unknown`: it may have arrived, but can no longer go out. `unsent`: it never left. */
export type TabReply =
  | { delivery: 'replied'; status: number; body: string }
  | { delivery: 'unknown' | 'unsent'; reason: string };

/** What the extension lends to a backend while it watches one server. */
export interface Host extends Access {
  /** Aborted when watching must stop. */
  signal: AbortSignal;
  /** The requests that waited when the last watcher stopped. Re-read those marked `partial`. */
  known: AgentRequest[];
  /** What the last watcher's `memory()` gave, in this browser session. */
  memory: unknown;
  /** True when nothing has run for long: do not poll, for `refresh()` comes every 30 s. */
  isDormant(): boolean;
  /** Asks to be read again. `requests` covers the status too and is urgent; both are cheap. */
  changed(what: 'requests' | 'sessions'): void;
  /** Tells how a request was settled ("Allowed"), for the history. Call before dropping it. */
  settled(sessionId: string, requestId: string, decision: string): void;
  log(sessionId: string, event: LoggedEvent): void;
  /** The `seq` up to which the log has a session whole, or 0. */
  loggedUpTo(sessionId: string): Promise<number>;
  /** Posts JSON from a tab on the URL's own origin. `landingPath` is opened if there is none. */
  postFromTab(post: TabPost, landingPath: string): Promise<TabReply>;
}

/** What is true now on one server. A failed check closes nothing. */
export interface Watcher {
  status(): ConnectionStatus;
  /** Cheap enough to call on every change. Starts out as `host.known`. */
  requests(): AgentRequest[];
  sessions(): Session[];
  /** Small, plain JSON: cursors and whatever else the next worker needs. */
  memory(): unknown;
  /** Never rejects. After `done` or `gone`, `requests()` no longer lists the request. */
  answer(request: AgentRequest, answer: Answer): Promise<SendResult>;
  /** Never rejects. */
  command(sessionId: string, call: CommandCall): Promise<SendResult>;
  /** Names the sessions open in an inspector, whose history and live events are wanted. */
  inspect(sessionIds: string[]): void;
  /** Checks the server now, unless a check is under way or the server asked us to wait. */
  refresh(): void;
  /** For servers that can announce an answer and then lose it: true until a read confirms it. */
  mayReopen?(request: AgentRequest): boolean;
}

export interface Backend {
  manifest: Manifest;
  decoder: Decoder;
  /** Resolves to what is wrong, or to nothing. */
  test(access: Access): Promise<Problem | undefined>;
  watch(host: Host): Watcher;
}
