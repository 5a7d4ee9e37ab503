import type { AgentRequest, Choice } from '@/lib/model/request';

/** What a card has before its kind is read. */
export type Base = Pick<AgentRequest, 'id' | 'sessionId' | 'askedAt' | 'details' | 'warnings'>;

/** Of an answer in the person's own words, a form's field or a plan's feedback. */
export const MAX_ANSWER_LENGTH = 4_000;

export const SEND: Choice = { id: 'accept', label: 'Send answer', role: 'accept' };

/** For a request that TALOS has no way to refuse. Nothing is sent. */
export function dismiss(remains: string): Choice {
  const consequence = `Hides it here. ${remains}`;
  return { id: 'dismiss', label: 'Dismiss', role: 'refuse', resolution: 'dismissed', consequence };
}
