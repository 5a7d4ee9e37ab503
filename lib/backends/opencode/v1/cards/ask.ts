import * as v from 'valibot';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import type { Folder } from '../api';
import { callKey } from '../events/calls';

const strings = v.array(v.string());
const RuleSchema = v.object({ name: v.string(), patterns: strings, always: strings });

/** What "always" would save, and what a saved rule is matched against. */
export type Rule = v.InferOutput<typeof RuleSchema>;

/** What a request keeps in `wire`. */
export interface Wire extends Folder {
  type: 'permission' | 'question';
  /** The address of the process that holds it. */
  server: string;
  /** Kilo ignores a yes to it, unless the reply says that a person gave it. */
  isInteractive?: boolean;
  /** The tool call that waits on it. A few requests have none. */
  call?: { key: string; messageId: string };
  rule?: Rule;
  /** Kept only while the card waits for its call's input. */
  raw?: JsonRecord;
}

/** A request as the server sent it, in an event or in a list. */
export interface Ask extends Wire {
  raw: JsonRecord;
  id?: string;
  sessionId: string;
}

export function wireOf(request: AgentRequest): Wire {
  return request.wire as Wire;
}

export function askOf(value: unknown, source: Folder & Pick<Wire, 'type' | 'server'>): Ask {
  const raw = asRecord(value);
  const { messageID, callID } = asRecord(raw.tool ?? raw.source);
  const messageId = asString(messageID);
  const { disableAlways, skillShell, sandboxEscalation } = asRecord(raw.metadata);
  const rule = v.safeParse(RuleSchema, {
    name: raw.permission ?? raw.action,
    patterns: raw.patterns ?? raw.resources,
    always: disableAlways ? [] : (raw.always ?? raw.save ?? []),
  });
  return {
    ...source,
    id: asString(raw.id),
    sessionId: asString(raw.sessionID) ?? '',
    call: messageId === undefined ? undefined : { key: callKey(messageId, callID), messageId },
    rule: rule.success ? rule.output : undefined,
    isInteractive: Boolean(skillShell || sandboxEscalation) || undefined,
    raw,
  };
}
