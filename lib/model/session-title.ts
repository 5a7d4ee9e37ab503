import { oneLine } from './text';

export const TITLE_LENGTH = 60;
/** A prompt with fewer words, such as “yes, go on”, does not say what the work is. */
const TITLE_WORDS = 4;

/** The title of a session that its agent has not named: the latest prompt that says enough. */
export function titleAfterPrompt(title: string | undefined, prompt: string): string | undefined {
  const next = oneLine(prompt, TITLE_LENGTH);
  // A reply that begins with a quoted line is a remark on the same work.
  if (title && next.startsWith('> ')) return title;
  const saysEnough = next.split(' ').length >= TITLE_WORDS || next.length > (title?.length ?? 0);
  return saysEnough ? next : title;
}
