import type { Draft } from '@/lib/model/draft';
import type { AgentRequest, Answer, Choice } from '@/lib/model/request';
import { count, wholeNumber } from '@/lib/model/text';
import { readForm } from './form-values';
import { isEmpty, own, replyTo } from './replies';

export interface DraftProps {
  draft: Draft;
  edit(change: Draft): void;
  /** An attempt to send has been made, so what is still missing is pointed out. */
  tried: boolean;
  /** The request has no button that would send what is entered, so nothing can be. */
  disabled?: boolean;
}

export function takesInput({ choices }: AgentRequest): boolean {
  return choices.some(({ role }) => role === 'accept');
}

export function tooLong(text: string, maxLength = Infinity): string | undefined {
  const excess = text.trim().length - maxLength;
  if (excess <= 0) return undefined;
  return `${count(excess, 'character')} too long. The limit is ${wholeNumber(maxLength)}.`;
}

/** Nothing, while the draft is incomplete or breaks a limit. */
export function answerFrom(
  request: AgentRequest,
  choice: Choice,
  draft: Draft,
): Answer | undefined {
  const note = choice.note && own(draft.notes, choice.id)?.trim();
  if (note ? tooLong(note, choice.note?.maxLength) : choice.note?.required) return undefined;
  const answer = { choiceId: choice.id, note: note || undefined };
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
