import type { AgentRequest } from '@/lib/model/request';
import type { Row } from '../sessions/row';
import { REDIRECT } from './approval-choices';
import { planChoices } from './plan';

export const WATCH_ONLY = 'This connection is set to watch only.';

/** Leaves only the choices that send nothing. */
export function watchOnlyCard(request: AgentRequest): AgentRequest {
  const choices = request.choices.filter(({ resolution }) => resolution === 'dismissed');
  return { ...request, choices, unanswerable: `${WATCH_ONLY} Answer in TALOS.` };
}

/** Adds what can change while a request waits: its session's access, and its other requests. */
export function withCurrentChoices(
  request: AgentRequest,
  row: Row,
  inSession: AgentRequest[],
): AgentRequest {
  const { id, kind, choices } = request;
  if (kind === 'plan' && choices.length > 0) return { ...request, choices: planChoices(row) };
  const alsoSettles = inSession.flatMap((other) =>
    other.id === id || other.nonBlocking ? [] : other.id,
  );
  return {
    ...request,
    choices: choices.map((one) => (one.id === REDIRECT.id ? { ...one, alsoSettles } : one)),
  };
}
