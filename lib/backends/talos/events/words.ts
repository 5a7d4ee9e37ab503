import { asString } from '@/lib/model/json';

export const MODES = { normale: 'normal mode', piano: 'plan mode' };

/** English for one of TALOS's words; a word that we do not know stays as it is. */
export function translate(words: Record<string, string>, word: unknown): string | undefined {
  return typeof word === 'string' && Object.hasOwn(words, word) ? words[word] : asString(word);
}
