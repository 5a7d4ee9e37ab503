import * as v from 'valibot';
import { asString } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { claim, fieldsOf } from '../../fields';
import type { Folder } from '../api';
import { callKey } from '../events/calls';
import { kiloLimits } from '../kilo';
import type { AskFields } from '../published';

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
  raw?: AskFields;
}

/** A request as the server sent it, in an event or in a list. */
export interface Ask extends Wire {
  raw: AskFields;
  id?: string;
  sessionId: string;
}

export function wireOf(request: AgentRequest): Wire {
  return request.wire as Wire;
}

export function askOf(value: unknown, source: Folder & Pick<Wire, 'type' | 'server'>): Ask {
  const raw: AskFields = claim(value);
  const { messageID, callID } = fieldsOf(raw.tool ?? raw.source);
  const messageId = asString(messageID);
  const { forbidsAlways, needsPerson } = kiloLimits(raw.metadata);
  const rule = v.safeParse(RuleSchema, {
    name: raw.permission ?? raw.action,
    patterns: raw.patterns ?? raw.resources,
    always: forbidsAlways ? [] : (raw.always ?? raw.save ?? []),
  });
  return {
    ...source,
    id: asString(raw.id),
    sessionId: asString(raw.sessionID) ?? '',
    call: messageId === undefined ? undefined : { key: callKey(messageId, callID), messageId },
    rule: rule.success ? rule.output : undefined,
    isInteractive: needsPerson || undefined,
    raw,
  };
}
