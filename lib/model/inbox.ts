import type { ConnectionStatus, Options } from './connection';
import type { AgentRequest, Answer } from './request';
import type { Command, Session, SessionRef, ToolCall } from './session';

export interface ConnectionView {
  id: string;
  kind: string;
  name: string;
  url: string;
  status: ConnectionStatus;
  /** Offline in a way that needs the user: signed out, refused, or gone mid-run. */
  alarming: boolean;
}

/** Where a request comes from. */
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
}

export interface WaitingRequest {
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
  sending: boolean;
  /** Why the last answer did not arrive, or is not known to have. */
  failure?: string;
  /** The last answer may have arrived, or may yet. */
  unconfirmed?: boolean;
}

/** A request that is settled for good. */
export interface SettledRequest {
  decision: Decision;
  /** Absent if it was settled while the browser was closed. */
  waiting?: WaitingRequest;
  /** Our answer, if the server is known to have taken it. Otherwise typed text is still owed back. */
  answer?: Answer;
}

/** A top-level session's turn that ended while we watched, until it runs again or is dismissed. */
export interface EndedTurn extends SessionRef {
  /** The session's key. */
  key: string;
  ending: 'finished' | 'failed' | 'interrupted';
  endedAt: number;
  /** The turn's whole last message, as Markdown. */
  message?: string;
  error?: string;
  source: RequestSource;
  /** Absent where the agent can take no reply. */
  reply?: Command;
}

export interface SessionView {
  key: string;
  connectionId: string;
  session: Session;
  /** A top-level session that ended since the person last looked. */
  unread: boolean;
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

export function requestKey(
  connectionId: string,
  request: Pick<AgentRequest, 'sessionId' | 'id'>,
): string {
  return `${sessionKey({ connectionId, sessionId: request.sessionId })}/${encodeId(request.id)}`;
}
