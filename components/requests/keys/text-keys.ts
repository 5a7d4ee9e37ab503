import type { Question } from '@/lib/model/request';
import { isEmpty, replyTo } from '../body/replies';
import { pass, refuse, stray, take } from './state';
import { asPicks, asWords, optionFor, type TypedRun } from './typed-run';
import type { Card, Effect, Phase, State, Transition } from './types';
import { TYPING_PAUSE_MS } from './waits';

/** A character, or the empty string for text that is still to come, such as a paste. */
interface Typed {
  text: string;
  isRepeat?: boolean;
  /** The question that holds the focus. */
  question?: number;
}

/** What typing does on a card that takes text, outside its boxes: it picks, or goes to a box. */
export function onText(state: State, card: Card, typed: Typed, now: number): Transition {
  const { text } = typed;
  const { phase } = state;
  const { questions = [], draft = {} } = card.form ?? {};
  const run = phase.name === 'picking' && phase.card === card.id ? phase.run : undefined;
  const unanswered = questions.findIndex((each) => isEmpty(replyTo(each, draft)));
  const index =
    run?.question ?? typed.question ?? (unanswered < 0 ? questions.length - 1 : unanswered);
  const question = questions[index];
  const option = question && optionFor(question, text);

  if (typed.isRepeat && option !== undefined)
    return refuse(state, { reason: 'Not taken: a held digit picks once.' }, now);
  if (question && run && question.allowsOwnWords)
    return extend(state, card, question, { ...run, text: run.text + text }, text, now);
  // A space that no text precedes scrolls, or works the control in focus.
  if (text === ' ') return pass(state);
  if (question && option !== undefined) {
    const first = { text, draft, question: index };
    if (question.multiple || index === questions.length - 1)
      return extend(state, card, question, first, text, now);
    // A digit that moves on to the next question is final.
    return take(state, { type: 'edit', replies: asPicks(question, first), question: index + 1 });
  }
  if (question ? question.allowsOwnWords : card.hasBox)
    return take(state, { type: 'write', question: question && index });
  if (text === '?') return pass(state);
  if (question && /\d/.test(text))
    return refuse(state, { reason: `Not taken: there is no option ${text}.` }, now);
  const isAnswerable = card.actions.some(({ role }) => role === 'accept');
  return stray(state, now, isAnswerable ? undefined : 'Ignored: this cannot be answered here.');
}

/** A run that stays on its question is picks for as long as it can be, and then all of it is text. */
function extend(
  state: State,
  card: Card,
  question: Question,
  run: TypedRun,
  last: string,
  now: number,
): Transition {
  const option = optionFor(question, last);
  const replies = option === undefined ? undefined : asPicks(question, run);
  const edit = { type: 'edit', question: run.question } as const;
  if (!replies) return take(state, { ...edit, replies: asWords(question, run), focus: 'box' });
  const effect: Effect = { ...edit, replies, focus: option };
  const phase: Phase = { name: 'picking', card: card.id, run, until: now + TYPING_PAUSE_MS };
  return take(state, effect, phase);
}
