import type { Draft, DraftReply } from '@/lib/model/draft';
import type { Question, QuestionAnswer } from '@/lib/model/request';

/** Ids come from a server, and may be words such as "constructor". */
export function own<Value>(
  record: Record<string, Value> | undefined,
  id: string,
): Value | undefined {
  return record && Object.hasOwn(record, id) ? record[id] : undefined;
}

/** A question's part of a draft, without picks that it no longer offers. */
export function draftReply({ id, options }: Question, draft: Draft): Required<DraftReply> {
  const { picked = [], positions: stored = [], ownWords = '' } = own(draft.replies, id) ?? {};
  const labels = options.map(({ label }) => label);
  const positions = picked
    .map((label, index) => labels.indexOf(label, stored[index]))
    .filter((position) => position >= 0);
  return { picked: positions.map((position) => labels[position] ?? ''), positions, ownWords };
}

function withReply(
  { id, options }: Question,
  draft: Draft,
  positions: number[],
  ownWords: string,
): Draft['replies'] {
  const picked = positions.map((position) => options[position]?.label ?? '');
  return { ...draft.replies, [id]: { picked, positions, ownWords } };
}

/** Picks an option, or unticks one of several. */
export function withPick(question: Question, draft: Draft, position: number): Draft['replies'] {
  const { positions, ownWords } = draftReply(question, draft);
  const others = question.multiple ? positions.filter((other) => other !== position) : [];
  const unticks = question.multiple && positions.includes(position);
  return withReply(question, draft, unticks ? others : [...others, position], ownWords);
}

/** Words take the place of a single pick, and join several. */
export function withWords(question: Question, draft: Draft, ownWords: string): Draft['replies'] {
  const positions = question.multiple ? draftReply(question, draft).positions : [];
  return withReply(question, draft, positions, ownWords);
}

/** What would be sent. Words typed before picking a single choice stay in the draft, unsent. */
export function replyTo(question: Question, draft: Draft): QuestionAnswer {
  const { picked, ownWords } = draftReply(question, draft);
  return { picked, ownWords: !question.multiple && picked.length > 0 ? '' : ownWords.trim() };
}

export function isEmpty({ picked, ownWords }: QuestionAnswer): boolean {
  return picked.length === 0 && ownWords === '';
}
