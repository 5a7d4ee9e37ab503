import * as v from 'valibot';
import type { JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Choice } from '@/lib/model/request';
import type { Row } from '../sessions/row';
import { type Base, MAX_ANSWER_LENGTH } from './base';
import { unknownFields } from './unknown-fields';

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
  return [
    {
      id: 'procedi-con-conferma',
      label: 'Approve plan',
      role: 'accept',
      consequence: 'The agent starts, and keeps asking for approvals.',
    },
    {
      id: 'continua-a-pianificare',
      label: 'Request changes',
      role: 'refuse',
      note: { label: 'Feedback', required: false, maxLength: MAX_ANSWER_LENGTH },
    },
    {
      id: 'procedi-accetta-modifiche',
      label: 'Approve and accept edits',
      role: 'other',
      consequence: `The agent starts ${reachOf(row)}`,
    },
    {
      id: 'conversazione-pulita',
      label: 'Approve in a new session',
      role: 'other',
      consequence: `A fresh session takes over the plan ${reachOf(row)}`,
    },
  ];
}

export function planCard(base: Base, body: JsonRecord, row: Row): AgentRequest {
  const plan = v.parse(PlanSchema, body);
  return {
    ...base,
    kind: 'plan',
    title: 'Review a plan',
    markdown: plan.content,
    revision: plan.revision,
    details: unknownFields(body, [...Object.keys(plan), ...BOOKKEEPING]),
    choices: planChoices(row),
    wire: plan.hash,
  };
}
