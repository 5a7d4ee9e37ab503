import { unreadableCard } from '@/lib/engine/requests/cards';
import { asTime, type JsonRecord, stringify } from '@/lib/model/json';
import type { AgentRequest, Choice } from '@/lib/model/request';
import type { Kind } from '../events/event';
import type { Row } from '../sessions/row';
import { approvalCard } from './approval';
import { DENY } from './approval-choices';
import { DECLINE, formCard } from './form';
import { planCard } from './plan';
import { questionCard, SKIP } from './question';

/** Each throws if the body is not what it should be. */
const READERS = { approval: approvalCard, question: questionCard, form: formCard, plan: planCard };

/** Saying no is safe without understanding a request; saying yes is not. */
const REFUSALS: Partial<Record<Kind, Choice>> = { approval: DENY, question: SKIP, form: DECLINE };

/** Takes the body of a `…Requested` event or of `/pending`, which name their fields alike. */
export function cardFor(kind: Kind, id: string, body: JsonRecord, row: Row): AgentRequest {
  const { sessionId } = row;
  const askedAt = asTime(body.inAttesaDa ?? body.at);
  try {
    return READERS[kind]({ id, sessionId, askedAt, details: [], warnings: [] }, body, row);
  } catch {
    const refusal = REFUSALS[kind];
    const asked = body.azione ?? body.questions ?? body;
    return {
      ...unreadableCard({ id, sessionId, kind }),
      partial: false,
      details: [{ type: 'code', label: 'As TALOS sent it', text: stringify(asked) }],
      ...(refusal && {
        warnings: [
          'Session Companion cannot read this request, so it can only be accepted in TALOS.',
        ],
        choices: [refusal],
        unanswerable: undefined,
      }),
    };
  }
}
