import type { Draft } from '@/lib/model/draft';
import type { Question } from '@/lib/model/request';
import { draftReply, withPick, withWords } from '../body/replies';

/** Characters pressed on one question, outside its text box and with no pause between them. */
export interface TypedRun {
  text: string;
  /** The draft before the first of them. */
  draft: Draft;
  /** The index of the question. */
  question: number;
}

/** The position of the option that a character picks, if it picks one. */
export function optionFor({ options }: Question, character: string): number | undefined {
  const position = [...'123456789'].indexOf(character);
  return options[position] ? position : undefined;
}

/** The replies if the run is all picks: one digit, or different digits where several are taken. */
export function asPicks(question: Question, run: TypedRun): Draft['replies'] {
  const positions = [...run.text].flatMap((character) => optionFor(question, character) ?? []);
  const arePicks = new Set(positions).size === run.text.length;
  if (!arePicks || (positions.length > 1 && !question.multiple)) return undefined;
  const picked = (draft: Draft, position: number): Draft => ({
    replies: withPick(question, draft, position),
  });
  return positions.reduce(picked, run.draft).replies;
}

/** The replies if the run is the person's own words, which takes its picks back. */
export function asWords(question: Question, { draft, text }: TypedRun): Draft['replies'] {
  return withWords(question, draft, draftReply(question, draft).ownWords + text);
}
