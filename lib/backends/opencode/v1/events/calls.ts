import { asNumber, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Usage } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { fieldsOf } from '../../fields';
import type { PartFields } from '../../message';
import { tokensOf } from '../../tokens';
import type { SessionFields } from '../published';

export const TARGET_KEYS = ['command', 'filePath', 'pattern', 'path', 'url', 'description'];

export interface Call {
  tool: string;
  /** Absent while the model is still writing it. */
  input?: JsonRecord;
  startedAt?: number;
  outcome?: 'ran' | 'refused' | 'aborted';
}

/** Some providers number their calls afresh in each message. */
export function callKey(messageId: unknown, callId: unknown): string {
  return `${stringify(messageId)}/${stringify(callId)}`;
}

function outcomeOf({ state }: PartFields): Call['outcome'] {
  const { status, error, metadata } = fieldsOf(state);
  if (status !== 'error') return status === 'completed' ? 'ran' : undefined;
  const text = asString(fieldsOf(error).message ?? error) ?? '';
  if (/^The user (rejected|dismissed)/.test(text)) return 'refused';
  return fieldsOf(metadata).interrupted || /(aborted|interrupted)$/.test(text) ? 'aborted' : 'ran';
}

export function callOf(part: PartFields): Call {
  const state = fieldsOf(part.state);
  return {
    tool: asString(part.tool ?? part.name) ?? 'tool',
    input: state.status === 'pending' ? undefined : asRecord(state.input),
    startedAt: asNumber(fieldsOf(state.time).start ?? fieldsOf(part.time).created),
    outcome: outcomeOf(part),
  };
}

/** "bash: npm test" */
export function callLine({ tool, input = {} }: Call): string {
  const subject = TARGET_KEYS.map((key) => asString(input[key])).find(Boolean);
  return oneLine(subject ? `${tool}: ${subject}` : tool);
}

/** Of a session, or of one model call. */
export function usageOf({
  tokens,
  cost,
}: Pick<SessionFields, 'tokens' | 'cost'>): Usage | undefined {
  const usage = { ...tokensOf(tokens), cost: asNumber(cost) || undefined };
  return usage.input + usage.output > 0 ? usage : undefined;
}
