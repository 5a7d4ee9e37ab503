import * as v from 'valibot';
import type { Offer } from '@/lib/cards/action';
import { DECLINE, grant, SEND, SKIP } from '@/lib/cards/choices';
import { formCard, questionCard } from '@/lib/cards/input-cards';
import type { JsonRecord } from '@/lib/model/json';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { Choice, FormField } from '@/lib/model/request';
import { MAX_ANSWER_LENGTH, unknownFields } from './base';

const ACCEPT: Choice = { ...SEND, id: 'accept' };
const CANCEL = grant('cancel', 'Cancel', 'Closes the request without a yes or a no.');

const text = v.nullish(v.string());
const flag = v.nullish(v.boolean(), false);
const OptionSchema = v.looseObject({
  ...{ label: v.string(), description: text, preview: text },
  ...{ recommended: flag, requiresDetails: flag },
});
const QuestionSchema = v.looseObject({
  ...{ id: v.string(), question: v.string(), header: text, why: text, multiSelect: flag },
  details: v.nullish(v.object({ label: v.nullish(v.string(), 'Details'), text: v.string() })),
  options: v.nullish(v.array(OptionSchema), []),
});

export function readQuestions(body: JsonRecord): Offer {
  const asked = v.parse(v.pipe(v.array(QuestionSchema), v.nonEmpty()), body.questions);
  const questions = asked.map(({ id, question, header, why, details, options, multiSelect }) => ({
    ...{ id, text: question, header, reason: why ?? undefined, details: details ?? undefined },
    ...{ options, multiple: multiSelect, allowsOwnWords: true, maxLength: MAX_ANSWER_LENGTH },
  }));
  const others = asked.flatMap((question) => [
    ...unknownFields(question, Object.keys(QuestionSchema.entries), `${question.id}.`),
    ...question.options.flatMap((option) =>
      unknownFields(option, Object.keys(OptionSchema.entries), `${option.label}: `),
    ),
  ]);
  // A question with details can authorise a message or a payment.
  const needsCard = asked.some(({ details }) => details);
  return { ...questionCard(questions, others), choices: [ACCEPT, SKIP], needsCard };
}

const common = { server: v.string(), message: v.string() };
const FormSchema = v.variant('mode', [
  v.object({ ...common, mode: v.literal('form'), requestedSchema: v.unknown() }),
  v.object({ ...common, mode: v.literal('url'), url: v.string() }),
]);
const BOOKKEEPING = 'type requestId elicitationId dominio at timestamp _sequenza'.split(' ');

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
  const details = unknownFields(body, [...Object.keys(form), ...BOOKKEEPING]);
  return {
    ...formCard(form.server, { message: form.message, ...asked }, details),
    choices: [ACCEPT, DECLINE, { ...CANCEL, resolution: 'cancelled' }],
  };
}
