import * as v from 'valibot';
import { asRecord } from '@/lib/model/json';
import type { Answer } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';
import { type Card, otherFields, SEND, SKIP } from '../../core/card';
import { type Decision, refusing } from './decision';

const text = v.optional(v.string());
const InputSchema = v.object({
  questions: v.array(
    v.object({
      question: v.string(),
      header: text,
      multiSelect: v.optional(v.boolean(), false),
      options: v.array(v.object({ label: v.string(), description: text, preview: text })),
    }),
  ),
});

export function questionCard(input: unknown): Card<Decision> {
  const { questions } = v.parse(InputSchema, input);
  const reply = ({ replies = [] }: Answer): Decision => {
    const answers = questions.map(({ question }, index) => {
      const { picked = [], ownWords = '' } = replies[index] ?? {};
      return [question, [...picked, ownWords].filter(Boolean).join(', ')];
    });
    // An allow without the input does nothing for a question.
    const updatedInput = { ...asRecord(input), answers: Object.fromEntries(answers) };
    return { behavior: 'allow', updatedInput };
  };
  return {
    kind: 'question',
    title: questions.length > 1 ? 'Answer some questions' : 'Answer a question',
    questions: questions.map(({ question, header, multiSelect, options }, index) => ({
      id: String(index),
      text: question,
      header,
      options,
      multiple: multiSelect,
      allowsOwnWords: true,
      maxLength: MAX_TEXT_LENGTH,
    })),
    details: otherFields(input, ['questions']),
    warnings: [],
    options: [{ ...SEND, reply }, refusing(SKIP, 'The user chose not to answer.')],
  };
}
