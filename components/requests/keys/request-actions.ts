import type { Draft } from '@/lib/model/draft';
import type { AgentRequest, Answer, Choice } from '@/lib/model/request';
import { resolutionOf } from '@/lib/model/resolution';
import { answerFrom } from '../body/answer';
import { own } from '../body/replies';
import type { Action } from './types';

const YES = ['allowed', 'answered', 'approved'];

export interface RequestAction extends Action {
  /** What it would send. Absent while it `lacks` something. */
  answer?: Answer;
}

/** One of a request's choices, with what has been entered for it. */
export function actionOf(request: AgentRequest, choice: Choice, draft: Draft): RequestAction {
  const { id, label, role, note } = choice;
  const answer = answerFrom(request, choice, draft);
  const hasNote = Boolean(note && own(draft.notes, id)?.trim());
  const lack =
    note?.required && !hasNote
      ? `Write the note for “${label}”, and send it with Ctrl+Enter.`
      : 'Not sent yet: the marked field needs your attention.';
  const isYes = YES.includes(resolutionOf(request.kind, choice));
  return { id, label, role, isYes, hasNote, answer, lacks: answer ? undefined : lack };
}
