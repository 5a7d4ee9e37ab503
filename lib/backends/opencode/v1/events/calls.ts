import { asNumber, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Usage } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';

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

function outcomeOf({ status, error, metadata }: JsonRecord): Call['outcome'] {
  if (status !== 'error') return status === 'completed' ? 'ran' : undefined;
  const text = asString(asRecord(error).message ?? error) ?? '';
  if (/^The user (rejected|dismissed)/.test(text)) return 'refused';
  return asRecord(metadata).interrupted || /(aborted|interrupted)$/.test(text) ? 'aborted' : 'ran';
}

export function callOf(part: JsonRecord): Call {
  const state = asRecord(part.state);
  return {
    tool: asString(part.tool ?? part.name) ?? 'tool',
    input: state.status === 'pending' ? undefined : asRecord(state.input),
    startedAt: asNumber(asRecord(state.time).start ?? asRecord(part.time).created),
    outcome: outcomeOf(state),
  };
}

/** "bash: npm test" */
export function callLine({ tool, input = {} }: Call): string {
  const subject = TARGET_KEYS.map((key) => asString(input[key])).find(Boolean);
  return oneLine(subject ? `${tool}: ${subject}` : tool);
}

/** Of a session, or of one model call. Cached input and reasoning count as tokens too. */
export function usageOf({ tokens, cost }: JsonRecord): Usage | undefined {
  const { input, output, reasoning, cache } = asRecord(tokens);
  const sum = (...parts: unknown[]): number =>
    parts.reduce<number>((total, part) => total + (asNumber(part) ?? 0), 0);
  const usage = {
    input: sum(input, asRecord(cache).read, asRecord(cache).write),
    output: sum(output, reasoning),
    cost: asNumber(cost) || undefined,
  };
  return usage.input + usage.output > 0 ? usage : undefined;
}
