import type { ConnectionStatus, Options } from './connection';
import type { AgentRequest } from './request';
import type { Session, SessionRef } from './session';

export interface ConnectionView {
  id: string;
  kind: string;
  name: string;
  url: string;
  status: ConnectionStatus;
  /** Not connected in a way that needs the user: signed out, refused, or gone mid-run. */
  alarming: boolean;
}

/** Where a request comes from. */
export interface RequestSource {
  server: string;
  /** Session titles from the top-level session down to the one that asks. Never empty. */
  ancestry: string[];
  project?: string;
  branch?: string;
  lastMessage?: string;
  url?: string;
}

export interface WaitingRequest {
  key: string;
  connectionId: string;
  request: AgentRequest;
  source: RequestSource;
  since: number;
  sending: boolean;
  /** Why the last answer did not arrive. */
  failure?: string;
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
  settledAt: number;
  waitedMs: number;
}

export function sessionKey({ connectionId, sessionId }: SessionRef): string {
  return `${encodeURIComponent(connectionId)}/${encodeURIComponent(sessionId)}`;
}

export function requestKey(
  connectionId: string,
  request: Pick<AgentRequest, 'sessionId' | 'id'>,
): string {
  return `${sessionKey({ connectionId, sessionId: request.sessionId })}/${encodeURIComponent(request.id)}`;
}
