import { asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { claim, fieldsOf } from '../fields';
import type { PermissionFields, Sdk } from './published';

/** What an MCP form has in place of a session's id. */
export const GLOBAL = 'global';

/** The id of the session that owns a request. Each folder gets one for its MCP forms. */
export function ownerOf(sessionId: string, directory = ''): string {
  return sessionId === GLOBAL ? `${GLOBAL} ${directory}` : sessionId;
}

export function isMcpOwner(sessionId: string): boolean {
  return sessionId.startsWith(`${GLOBAL} `);
}

/** The tool call that waits on a request. */
export interface Source {
  messageId: string;
  callId: string;
}

export interface Call {
  name: string;
  input: JsonRecord;
}

/** What a card keeps in `wire`, in order to be answered. */
export interface Wire {
  version: 2;
  directory: string;
  source?: Source;
  /** A permission's action, what it acts on, and the patterns that "always" would save. */
  rule?: { action: string; resources: string[]; save: string[] };
  /** The fields that stand for a page to visit. */
  visits?: string[];
}

/** Absent from the engine's card for an unreadable request, and from version 1's cards. */
export function wireOf(request: AgentRequest): Wire | undefined {
  return fieldsOf(request.wire).version === 2 ? (request.wire as Wire) : undefined;
}

export function sourceOf(request: PermissionFields): Source | undefined {
  const { messageID, id } = claim<Sdk.PermissionSource>(
    request.source ?? fieldsOf(request.metadata).tool,
  );
  const [messageId, callId] = [asString(messageID), asString(id)];
  return messageId && callId ? { messageId, callId } : undefined;
}
