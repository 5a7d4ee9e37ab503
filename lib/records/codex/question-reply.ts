// The answer to a question that does not pause the turn is a user message in an envelope.
import * as v from 'valibot';
import { asArray, asNumber, asString } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';

const TAG = 'send_user_message_question_reply';
const TOOL = 'request_user_input_async';
const ENVELOPE = new RegExp(`^\\s*<${TAG}>(.*)</${TAG}>\\s*$`, 's');
const AnswerSchema = v.object({
  answer: v.string(),
  question: v.optional(v.string(), ''),
  questionItemId: v.string(),
});

export interface QuestionReply {
  itemId: string;
  /** Absent if the answer is to all of the item's questions. */
  index?: number;
  question: string;
  answer: string;
}

export function writeQuestionReply(replies: Required<QuestionReply>[]): string {
  const answers = replies.map(({ itemId, index, question, answer }) => {
    return { answer, question, questionItemId: JSON.stringify([TOOL, itemId, index]) };
  });
  return `<${TAG}>\n${JSON.stringify(answers)}\n</${TAG}>`;
}

/** Nothing for an ordinary message. */
export function readQuestionReply(text: string): QuestionReply[] | undefined {
  const parsed = v.safeParse(v.array(AnswerSchema), parseJson(ENVELOPE.exec(text)?.[1] ?? ''));
  if (!parsed.success) return undefined;
  return parsed.output.map(({ questionItemId, question, answer }) => {
    const [, itemId, index] = asArray(parseJson(questionItemId));
    return { itemId: asString(itemId) ?? questionItemId, index: asNumber(index), question, answer };
  });
}

/** A user message as a person would read it. */
export function plainMessage(text: string): string {
  const lines = readQuestionReply(text)?.map(({ question, answer }) => `${question} ${answer}`);
  return lines?.join('\n').trim() ?? text;
}
