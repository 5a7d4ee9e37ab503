import * as v from 'valibot';
import type { Offer } from '@/lib/cards/action';
import { APPROVE, DECLINE, grant, REVISE, SEND, SKIP } from '@/lib/cards/choices';
import { formCard, planCard, questionCard } from '@/lib/cards/input-cards';
import type { JsonRecord } from '@/lib/model/json';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { Choice, FormField } from '@/lib/model/request';
import type { Row } from '../sessions/row';
import { TRANSLATION_FIELDS, unknownFields } from './base';

/** Of an answer in the person's own words, a form's field or a plan's feedback. */
const MAX_ANSWER_LENGTH = 4_000;

const ACCEPT: Choice = { ...SEND, id: 'accept' };
const CANCEL = grant('cancel', 'Cancel', 'Closes the request without a yes or a no.');

export function readQuestions({ questions }: JsonRecord): Offer {
  // An answer names its question by this id.
  v.assert(v.array(v.object({ id: v.string() })), questions);
  const ignored = [...TRANSLATION_FIELDS, 'requiresDetails'];
  const card = questionCard(questions, [], { maxLength: MAX_ANSWER_LENGTH, ignored });
  // A question with details can authorise a message or a payment.
  const needsCard = card.questions.some(({ details }) => details);
  return { ...card, choices: [ACCEPT, SKIP], needsCard };
}

const common = { server: v.string(), message: v.string() };
const FormSchema = v.variant('mode', [
  v.object({ ...common, mode: v.literal('form'), requestedSchema: v.unknown() }),
  v.object({ ...common, mode: v.literal('url'), url: v.string() }),
]);
const FORM_BOOKKEEPING = 'type requestId elicitationId dominio at timestamp _sequenza'.split(' ');

function withLengthLimit(field: FormField): FormField {
  if (field.type !== 'text') return field;
  return { ...field, maxLength: Math.min(field.maxLength ?? Infinity, MAX_ANSWER_LENGTH) };
}

export function readForm(body: JsonRecord): Offer {
  const form = v.parse(FormSchema, body);
  const asked =
    form.mode === 'url'
      ? { fields: [], url: form.url }
      : { fields: readMcpForm(form.requestedSchema).map(withLengthLimit) };
  const details = unknownFields(body, [...Object.keys(form), ...FORM_BOOKKEEPING]);
  return {
    ...formCard(form.server, { message: form.message, ...asked }, details),
    choices: [ACCEPT, DECLINE, { ...CANCEL, resolution: 'cancelled' }],
  };
}

const PlanSchema = v.object({
  content: v.string(),
  hash: v.string(),
  revision: v.optional(v.number(), 1),
});
const PLAN_BOOKKEEPING = [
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
  const details = unknownFields(body, [...Object.keys(plan), ...PLAN_BOOKKEEPING]);
  const content = planCard(plan.content, details, plan.revision);
  return { ...content, choices: planChoices(row), wire: plan.hash };
}
