import * as v from 'valibot';
import type { Offer } from '@/lib/cards/action';
import { APPROVE, grant, REVISE } from '@/lib/cards/choices';
import { planCard } from '@/lib/cards/input-cards';
import type { JsonRecord } from '@/lib/model/json';
import type { Choice } from '@/lib/model/request';
import type { Row } from '../sessions/row';
import { MAX_ANSWER_LENGTH, unknownFields } from './base';

const PlanSchema = v.object({
  content: v.string(),
  hash: v.string(),
  revision: v.optional(v.number(), 1),
});
const BOOKKEEPING = [
  ...['schema', 'planId', 'sessionId', 'requestId', 'toolCallId'],
  ...['status', 'at', 'model', 'ripristinabile'],
];

/** What an approval that accepts edits lets the agent do, which the session's access decides. */
function reachOf({ permessi, pienoTrattenuto }: Row): string {
  const fullAccess = 'in Full access: it changes files and runs commands without asking';
  if (pienoTrattenuto) return `and, once you trust the folder, carries on ${fullAccess}.`;
  return permessi === 'Full access'
    ? `and carries on ${fullAccess}.`
    : 'and changes files in the project without asking.';
}

/** Their ids are TALOS's own words for the four decisions. */
export function planChoices(row: Row): Choice[] {
  const consequence = 'The agent starts, and keeps asking for approvals.';
  const note = { label: 'Feedback', required: false, maxLength: MAX_ANSWER_LENGTH };
  const [same, fresh] = ['The agent starts', 'A fresh session takes over the plan'];
  return [
    { ...APPROVE, id: 'procedi-con-conferma', consequence },
    { ...REVISE, id: 'continua-a-pianificare', note },
    grant('procedi-accetta-modifiche', 'Approve and accept edits', `${same} ${reachOf(row)}`),
    grant('conversazione-pulita', 'Approve in a new session', `${fresh} ${reachOf(row)}`),
  ];
}

export function readPlan(body: JsonRecord, row: Row): Offer {
  const plan = v.parse(PlanSchema, body);
  const details = unknownFields(body, [...Object.keys(plan), ...BOOKKEEPING]);
  const content = planCard(plan.content, details, plan.revision);
  return { ...content, choices: planChoices(row), wire: plan.hash };
}
