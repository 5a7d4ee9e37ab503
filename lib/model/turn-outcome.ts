import type { EndedTurn } from './inbox';
import { closingQuestion, firstSentence } from './preview';
import { oneLine } from './text';

/** `asks` ended on a question to the person. `paused` left something running in the background. */
export type OutcomeKind = EndedTurn['ending'] | 'asks' | 'paused';

export interface TurnOutcome {
  kind: OutcomeKind;
  /** The line that matters, as plain text: the reason, the question or the first sentence. */
  line: string;
}

/** How a turn went, for its card, its row and its alert. */
export function outcomeOf(turn: EndedTurn): TurnOutcome {
  const { ending, error = '', message = '', stillRunning } = turn;
  if (ending !== 'finished')
    return { kind: ending, line: oneLine(error, 200) || firstSentence(message) };
  const question = closingQuestion(message);
  if (question) return { kind: 'asks', line: question };
  return { kind: stillRunning.length > 0 ? 'paused' : 'finished', line: firstSentence(message) };
}

/** "Still running: npm run dev, and 2 more", or an empty string. */
export function stillRunningLine({ stillRunning: [first, ...more] }: EndedTurn): string {
  if (first === undefined) return '';
  return `Still running: ${oneLine(first, 50)}${more.length > 0 ? `, and ${more.length} more` : ''}`;
}
