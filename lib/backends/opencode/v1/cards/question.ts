import * as v from 'valibot';
import type { Detail, Question } from '@/lib/model/request';
import { otherFields } from '../../cards/details';

const text = v.nullish(v.string());
const OptionSchema = v.looseObject({ label: v.string(), description: text });
const QuestionSchema = v.looseObject({
  question: v.string(),
  header: text,
  options: v.nullish(v.array(OptionSchema), []),
  multiple: v.nullish(v.boolean(), false),
  custom: v.nullish(v.boolean(), true),
});
const QuestionsSchema = v.pipe(v.array(QuestionSchema), v.nonEmpty());

/** Nothing is trimmed or merged: the model gets back the very labels that it wrote. */
export function describeQuestions(
  value: unknown,
): { title: string; questions: Question[]; details: Detail[] } | undefined {
  const { success, output } = v.safeParse(QuestionsSchema, value);
  if (!success) return undefined;
  return {
    title: output.length > 1 ? 'Answer questions' : 'Answer a question',
    questions: output.map(({ question, header, options, multiple, custom }, index) => ({
      id: String(index),
      text: question,
      header: header ?? undefined,
      options: options.map(({ label, description }) => ({
        label,
        description: description ?? undefined,
        recommended: /\(recommended\)$/i.test(label) || undefined,
      })),
      multiple,
      allowsOwnWords: custom || options.length === 0,
    })),
    details: output.flatMap((question) => [
      ...otherFields(question, Object.keys(QuestionSchema.entries)),
      ...question.options.flatMap((option) =>
        otherFields(option, Object.keys(OptionSchema.entries)),
      ),
    ]),
  };
}
