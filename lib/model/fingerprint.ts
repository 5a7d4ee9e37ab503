import { hash } from './hash';
import type { AgentRequest } from './request';

/** Covers what is asked. Choices are left out, because they change as other requests come and go. */
export function requestFingerprint(request: AgentRequest): string {
  const { askedAt, stepId, choices, unanswerable, needsCard, silent, preferences, wire, ...asked } =
    request;
  return hash(JSON.stringify(asked));
}
