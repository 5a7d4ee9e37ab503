import type { AgentRequest, Answer, Choice, Question, QuestionAnswer } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import { type Entries, readForm } from './form-values';

/** What the person has entered on one card. Stored, so its fields keep their meaning. */
export interface Draft {
  /** By question id. */
  replies?: Record<string, QuestionAnswer>;
  entries?: Entries;
  /** By choice id. */
  notes?: Record<string, string>;
  result?: string;
  isError?: boolean;
}

export interface DraftProps {
  draft: Draft;
  edit(change: Draft): void;
  /** An attempt to send has been made, so what is still missing is pointed out. */
  tried: boolean;
}

/** Ids come from a server, and may be words such as "constructor". */
export function own<Value>(
  record: Record<string, Value> | undefined,
  id: string,
): Value | undefined {
  return record && Object.hasOwn(record, id) ? record[id] : undefined;
}

export function tooLong(text: string, maxLength = Infinity): string | undefined {
  const excess = text.trim().length - maxLength;
  if (excess <= 0) return undefined;
  return `${count(excess, 'character')} too long. The limit is ${maxLength.toLocaleString('en')}.`;
}

/** What would be sent. Words typed before picking a single choice stay in the draft, unsent. */
export function replyTo(question: Question, draft: Draft): QuestionAnswer {
  const { picked = [], ownWords = '' } = own(draft.replies, question.id) ?? {};
  const offered = picked.filter((label) => question.options.some((o) => o.label === label));
  return {
    picked: offered,
    ownWords: !question.multiple && offered.length > 0 ? '' : ownWords.trim(),
  };
}

export function isEmpty({ picked, ownWords }: QuestionAnswer): boolean {
  return picked.length === 0 && ownWords === '';
}

export function typedText({ replies = {}, entries = {}, notes = {}, result }: Draft): string {
  const words = Object.values(replies).map(({ ownWords }) => ownWords);
  return [...words, ...Object.values(entries), result, ...Object.values(notes)]
    .filter((text) => typeof text === 'string' && text.trim())
    .join('\n');
}

/** Nothing, while the draft is incomplete or breaks a limit. */
export function answerFrom(
  request: AgentRequest,
  choice: Choice,
  draft: Draft,
): Answer | undefined {
  const note = choice.note && own(draft.notes, choice.id)?.trim();
  if (note ? tooLong(note, choice.note?.maxLength) : choice.note?.required) return undefined;
  const answer = { choiceId: choice.id, alsoSettles: choice.alsoSettles, note: note || undefined };
  if (choice.role !== 'accept') return answer;

  switch (request.kind) {
    case 'question': {
      const isReady = request.questions.every((question) => {
        const reply = replyTo(question, draft);
        return !isEmpty(reply) && !tooLong(reply.ownWords, question.maxLength);
      });
      const replies = request.questions.map((question) => replyTo(question, draft));
      return isReady ? { ...answer, replies } : undefined;
    }
    case 'form': {
      const values = readForm(request.fields, draft.entries);
      return values && { ...answer, values };
    }
    case 'tool-result': {
      const { result: text = '', isError = false } = draft;
      return text.trim() ? { ...answer, result: { text, isError } } : undefined;
    }
    default:
      return answer;
  }
}
