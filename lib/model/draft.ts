import type { Answer, QuestionAnswer } from './request';

/** A form field as its control holds it: numbers are still text, and picked options are a list. */
export type Entry = string | boolean | string[];
export type Entries = Record<string, Entry>;

export interface DraftReply extends QuestionAnswer {
  /** Where each picked option stands, since two may have the same label. */
  positions?: number[];
}

/** What the person has entered on one card. Stored, so its fields keep their meaning. */
export interface Draft {
  /** By question id. */
  replies?: Record<string, DraftReply>;
  entries?: Entries;
  /** By choice id. */
  notes?: Record<string, string>;
  result?: string;
  isError?: boolean;
}

/** What was typed on a card, less whatever `answer` carried to the agent. */
export function unsentText(draft: Draft, answer?: Answer): string {
  const { replies = {}, entries = {}, notes = {}, result } = draft;
  const sentWords = answer?.replies?.map(({ ownWords }) => ownWords) ?? [];
  const sent = [...sentWords, answer?.note, answer?.result?.text.trim()];
  const typed = [
    ...Object.values(replies).map(({ ownWords }) => ownWords),
    ...Object.entries(entries)
      .filter(([key]) => !Object.hasOwn(answer?.values ?? {}, key))
      .map(([, entry]) => entry),
    result,
    ...Object.values(notes),
  ];
  return typed
    .filter((text) => typeof text === 'string' && text.trim() && !sent.includes(text.trim()))
    .join('\n');
}
