import type { ConnectionStatus, Options, ServerSetup } from './connection';
import type { AgentRequest, Answer, SendResult } from './request';
import type { Command, Session, SessionRef, Terminal, ToolCall } from './session';

export interface ConnectionView {
  id: string;
  kind: string;
  name: string;
  url: string;
  status: ConnectionStatus;
  /** Offline in a way that needs the user: signed out, refused, or gone mid-run. */
  alarming: boolean;
  setup?: ServerSetup;
}

/** Where a request or a turn comes from. */
export interface RequestSource {
  server: string;
  /** The program that asks: "TALOS", "Claude Code". */
  agent?: string;
  /** Session titles from the top-level session down to the one that asks. Never empty. */
  ancestry: string[];
  project?: string;
  branch?: string;
  lastMessage?: string;
  prompt?: string;
  recentCalls?: ToolCall[];
  url?: string;
  /** A sub-agent has the terminal of its top-level session. */
  terminal?: Terminal;
  /** When the person was last known to be at that terminal. */
  attendedAt?: number;
}

/** How the person's answer or reply is faring. */
export interface SendState {
  sending: boolean;
  /** Why the last attempt did not arrive, or is not known to have. */
  failure?: string;
  /** An attempt may have arrived, or may yet. */
  unconfirmed?: boolean;
}

export interface WaitingRequest extends SendState {
  /** A request that reuses an id for other content gets another key. */
  key: string;
  /** A hash of what the card shows, to send back with the answer. */
  fingerprint?: string;
  /** The key of the placeholder that stood for it until it was read. */
  replaces?: string;
  connectionId: string;
  request: AgentRequest;
  source: RequestSource;
  since: number;
  /** What its commands could destroy, a short phrase each. None does not mean that it is safe. */
  dangers?: string[];
}

/** A request that is settled for good. */
export interface SettledRequest {
  decision: Decision;
  /** Absent if it was settled while the browser was closed. */
  waiting?: WaitingRequest;
  /** Our answer, if the server is known to have taken it. Otherwise typed text is still owed back. */
  answer?: Answer;
}

/** A top-level session's last turn. It waits until Done, a reply, or the session's next turn. */
export interface EndedTurn extends SessionRef, SendState {
  /** Names this turn alone, through every restart. The draft of its reply has the same key. */
  key: string;
  ending: 'finished' | 'failed' | 'interrupted';
  startedAt?: number;
  endedAt: number;
  /** The turn's whole last message, as Markdown. */
  message?: string;
  error?: string;
  /** Commands and sub-agents that go on in the background. With any, the turn is only a pause. */
  stillRunning: string[];
  /** Its `prompt` is the one that began this turn. */
  source: RequestSource;
  /** The agent keeps a record from which the turn's changes and commands can be read. */
  hasWork: boolean;
  /** Absent where the agent can take no reply. */
  reply?: Command;
  /** The server no longer has the session, as when its terminal has quit. */
  isSessionGone?: boolean;
}

/**
 * What became of the message that was typed under a turn's or a session's key: this text of it was
 * `delivered`, or the turn of that `session` has gone. A message that was lost from a queue has no
 * draft any more, and so comes with its `text`.
 */
export type DraftOutcome = { key: string } & (
  | { delivered: string }
  | { session: string; text?: string }
);

/** The last command that the person gave a session. It is shown until the next turn ends. */
export interface CommandReport {
  commandId: string;
  /** Absent while the command is on its way. Its `message` always says what happened. */
  result?: SendResult;
}

export interface SessionView {
  key: string;
  connectionId: string;
  session: Session;
  /** A top-level session that ended since the person last looked. */
  unread: boolean;
  lastCommand?: CommandReport;
}

/** A server found in an open tab and not yet connected. */
export interface Offer {
  kind: string;
  label: string;
  url: string;
  disclosure: string;
  choices: { label: string; options: Options }[];
}

/** A settled request, as the history keeps it. */
export interface Decision {
  key: string;
  server: string;
  session: string;
  kind: AgentRequest['kind'];
  asked: string;
  decision: string;
  where: 'here' | 'elsewhere';
  /** An answer was sent from here, and the server never said whether that is what settled it. */
  unconfirmed?: boolean;
  settledAt: number;
  waitedMs: number;
}

/** Percent-encodes any string. `encodeURIComponent` alone throws on a lone surrogate. */
function encodeId(id: string): string {
  if (id.isWellFormed()) return encodeURIComponent(id);
  const encode = (unit: string): string =>
    unit.isWellFormed()
      ? encodeURIComponent(unit)
      : `%u${unit.charCodeAt(0).toString(16).toUpperCase()}`;
  return Array.from(id, encode).join('');
}

export function sessionKey({ connectionId, sessionId }: SessionRef): string {
  return `${encodeId(connectionId)}/${encodeId(sessionId)}`;
}

export function turnKey(session: SessionRef, turnId: string): string {
  return `${sessionKey(session)}#${encodeId(turnId)}`;
}

export function requestKey(
  connectionId: string,
  request: Pick<AgentRequest, 'sessionId' | 'id'>,
): string {
  return `${sessionKey({ connectionId, sessionId: request.sessionId })}/${encodeId(request.id)}`;
}
