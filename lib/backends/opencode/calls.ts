import type { Usage } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { type Fields, fieldsOf, numberOf, shown, textOf } from '../loose';

/** A tool call that has not ended. */
export interface Call {
  tool: string;
  /** Absent while the model is still writing it. */
  input?: Fields;
  startedAt?: number;
  /** The stream would have told us of any request that it waits on. */
  witnessed?: boolean;
}

/** Some providers number their calls afresh in each message. */
export function callKey(messageId: unknown, callId: unknown): string {
  return `${shown(messageId)}/${shown(callId)}`;
}

export function hasEnded(state: Fields): boolean {
  return state.status === 'completed' || state.status === 'error';
}

export function callOf(part: Fields): Call {
  const state = fieldsOf(part.state);
  return {
    tool: textOf(part.tool ?? part.name) ?? 'tool',
    input: state.status === 'pending' ? undefined : fieldsOf(state.input),
    startedAt: numberOf(fieldsOf(state.time).start ?? fieldsOf(part.time).created),
  };
}

/** "bash: npm test" */
export function callLine({ tool, input = {} }: Call): string {
  const { command, filePath, path, pattern, url, description } = input;
  const subject = textOf(command ?? filePath ?? pattern ?? path ?? url ?? description);
  return oneLine(subject ? `${tool}: ${subject}` : tool);
}

/** Of a session, or of one model call. Cached input and reasoning count as tokens too. */
export function usageOf({ tokens, cost }: Fields): Usage | undefined {
  const { input, output, reasoning, cache } = fieldsOf(tokens);
  const sum = (...parts: unknown[]): number =>
    parts.reduce<number>((total, part) => total + (numberOf(part) ?? 0), 0);
  const usage = {
    input: sum(input, fieldsOf(cache).read, fieldsOf(cache).write),
    output: sum(output, reasoning),
    cost: numberOf(cost) || undefined,
  };
  return usage.input + usage.output > 0 ? usage : undefined;
}
