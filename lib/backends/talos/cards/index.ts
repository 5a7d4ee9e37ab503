import { purposeCard, unknownCard } from '@/lib/cards/approval-card';
import { DECLINE, DENY, SKIP } from '@/lib/cards/choices';
import { prose } from '@/lib/cards/details';
import { unreadableCard } from '@/lib/engine/requests/cards';
import { asTime, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Choice } from '@/lib/model/request';
import type { Kind } from '../events/event';
import { isRunning, type Row } from '../sessions/row';
import { readApproval } from './approval';
import { REDIRECT } from './approval-choices';
import { dismiss } from './base';
import { planChoices, readForm, readPlan, readQuestions } from './inputs';

export const TRUST_ID = 'folder-trust';

/** Each throws if the body is not what it should be. */
const READERS = { approval: readApproval, question: readQuestions, form: readForm, plan: readPlan };

/** Saying no is safe without understanding a request; saying yes is not. */
const REFUSALS: Partial<Record<Kind, Choice>> = { approval: DENY, question: SKIP, form: DECLINE };

/** Takes the body of a `…Requested` event or of `/pending`, which name their fields alike. */
export function cardFor(kind: Kind, id: string, body: JsonRecord, row: Row): AgentRequest {
  const { sessionId } = row;
  const askedAt = asTime(body.inAttesaDa ?? body.at);
  try {
    return { ...READERS[kind](body, row), id, sessionId, askedAt };
  } catch {
    const { details, warnings } = unknownCard(body.azione ?? body.questions ?? body);
    const card = { ...unreadableCard({ id, sessionId, kind }), partial: false, details };
    const refusal = REFUSALS[kind];
    return refusal ? { ...card, warnings, choices: [refusal], unanswerable: undefined } : card;
  }
}

/** A yes grants Full access to the folder, so only TALOS's own window may give it. */
export function trustCard(row: Row): AgentRequest {
  const details = prose('Until then', 'Full access acts as “On request”.');
  return {
    ...purposeCard('Trust a folder', { details }),
    id: TRUST_ID,
    sessionId: row.sessionId,
    choices: [dismiss('TALOS goes on asking.')],
    unanswerable: 'Say in TALOS whether you trust this session’s folder.',
    ...{ needsCard: true, nonBlocking: true, silent: !isRunning(row) },
  };
}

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
