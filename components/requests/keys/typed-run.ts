import type { Draft } from '@/lib/model/draft';
import type { Question } from '@/lib/model/request';
import { draftReply, withPick, withWords } from '../body/replies';

/** Characters pressed on a card of questions, outside its text boxes and with no pause between them. */
export interface TypedRun {
  text: string;
  /** The draft before the first of them. */
  draft: Draft;
  /** The index of the question that the first of them was aimed at. */
  question: number;
  /** More text is on its way, whatever the characters so far. */
  isText?: boolean;
}

export interface RunReading {
  replies: Draft['replies'];
  question: number;
  /** The position of the option picked last. Absent if the run is the person's own words. */
  option?: number;
}

/**
 * A run picks options for as long as each character is the digit of a new one. Anything more makes
 * all of it text, and takes the picks back. Nothing, if the question takes no text.
 */
export function readRun(questions: Question[], run: TypedRun): RunReading | undefined {
  const first = questions[run.question];
  const picks = run.isText ? undefined : readPicks(questions, run);
  if (picks || !first?.allowsOwnWords) return picks;
  const ownWords = draftReply(first, run.draft).ownWords + run.text;
  return { replies: withWords(first, run.draft, ownWords), question: run.question };
}

/** Digits stay with a question that takes several options, and move on from one that takes one. */
function readPicks(questions: Question[], run: TypedRun): RunReading | undefined {
  let reading: RunReading | undefined;
  let index = run.question;
  const used = new Set<unknown>();
  for (const character of run.text) {
    const question = questions[index];
    const option = '123456789'.indexOf(character);
    if (!question?.options[option] || used.has(question.options[option])) return undefined;
    used.add(question.options[option]);
    const replies = withPick(question, reading ?? run.draft, option);
    reading = { replies, question: index, option };
    if (!question.multiple) index++;
  }
  return reading;
}
