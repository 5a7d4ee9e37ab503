import * as v from 'valibot';
import type { JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import { type Base, MAX_ANSWER_LENGTH, SEND } from './base';
import { unknownFields } from './unknown-fields';

export const SKIP: Choice = { id: 'skip', label: 'Skip', role: 'refuse' };

const text = v.nullish(v.string());
const OptionSchema = v.looseObject({
  label: v.string(),
  description: text,
  recommended: v.nullish(v.boolean()),
  preview: text,
  requiresDetails: v.nullish(v.boolean()),
});
const QuestionSchema = v.looseObject({
  id: v.string(),
  question: v.string(),
  header: text,
  why: text,
  details: v.nullish(v.object({ label: v.nullish(v.string(), 'Details'), text: v.string() })),
  multiSelect: v.nullish(v.boolean(), false),
  options: v.nullish(v.array(OptionSchema), []),
});
const QuestionsSchema = v.pipe(v.array(QuestionSchema), v.nonEmpty());

export function questionCard(base: Base, body: JsonRecord): AgentRequest {
  const asked = v.parse(QuestionsSchema, body.questions);
  return {
    ...base,
    kind: 'question',
    title: `Answer ${asked.length === 1 ? 'a question' : count(asked.length, 'question')}`,
    questions: asked.map((question) => ({
      id: question.id,
      text: question.question,
      header: question.header ?? undefined,
      reason: question.why ?? undefined,
      details: question.details ?? undefined,
      options: question.options.map(({ label, description, recommended, preview }) => ({
        label,
        description: description ?? undefined,
        recommended: recommended ?? undefined,
        preview: preview ?? undefined,
      })),
      multiple: question.multiSelect,
      allowsOwnWords: true,
      maxLength: MAX_ANSWER_LENGTH,
    })),
    details: asked.flatMap((question) => [
      ...unknownFields(question, Object.keys(QuestionSchema.entries), `${question.id}.`),
      ...question.options.flatMap((option) =>
        unknownFields(option, Object.keys(OptionSchema.entries), `${option.label}: `),
      ),
    ]),
    choices: [SEND, SKIP],
    // Such a question can authorise a message or a payment.
    needsCard: asked.some(({ details }) => details),
  };
}
