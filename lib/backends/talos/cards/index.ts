import { approvalCard, unknownCard } from '@/lib/cards/approval-card';
import { DECLINE, DENY, SKIP } from '@/lib/cards/choices';
import { prose } from '@/lib/cards/details';
import { unreadableCard } from '@/lib/engine/requests/cards';
import { asTime, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Choice } from '@/lib/model/request';
import type { Kind } from '../events/event';
import { isRunning, type Row } from '../sessions/row';
import { readApproval } from './approval';
import { dismiss } from './base';
import { readForm, readQuestions } from './inputs';
import { readPlan } from './plan';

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
    ...approvalCard([{ type: 'tool', name: 'trust', purpose: 'Trust a folder' }], {}, { details }),
    id: TRUST_ID,
    sessionId: row.sessionId,
    choices: [dismiss('TALOS goes on asking.')],
    unanswerable: 'Say in TALOS whether you trust this session’s folder.',
    ...{ needsCard: true, nonBlocking: true, silent: !isRunning(row) },
  };
}
