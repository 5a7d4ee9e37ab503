// Cards for what Codex asks without a request. Their answer is a message from the person.
import { APPROVE, grant, SKIP } from '@/lib/cards/choices';
import { prose } from '@/lib/cards/details';
import { planCard } from '@/lib/cards/input-cards';
import type { Question } from '@/lib/model/request';
import { writeQuestionReply } from '@/lib/records/codex/question-reply';
import { type Card, questionsCard, REQUEST_CHANGES } from '../../core/card';
import { IMPLEMENT_PLAN } from '../state/asks';
import type { Item } from '../wire';

export interface Outgoing {
  text: string;
  leavesPlanMode?: boolean;
}

/** A choice without a message only puts the card away. */
export type MessageCard = Card<Outgoing | undefined>;

const MENU_HINT =
  'Its menu stays up after an answer from here. Press Esc there: Enter would send the plan again.';

export function asyncQuestionCard(item: Item, unanswered: number[]): MessageCard {
  const asked = (item.questions ?? []).flatMap(({ title: question, options }, index) => {
    const labels = options?.map((label) => ({ label }));
    return unanswered.includes(index) ? { id: String(index), question, options: labels } : [];
  });
  function send(given: (Question & { words: string[] })[]): Outgoing | undefined {
    const replies = given.map(({ id, text, words }) => {
      return { itemId: item.id, index: Number(id), question: text, answer: words.join('\n') };
    });
    return { text: writeQuestionReply(replies) };
  }
  const skip = { ...SKIP, reply: () => undefined };
  return { ...questionsCard(asked, [], { send, skip }), nonBlocking: true };
}

export function proposedPlanCard(markdown: string): MessageCard {
  const consequence = 'Codex leaves Plan mode and implements the plan.';
  const stay = grant('stay', 'Stay in Plan mode', 'Puts this card away, and sends nothing.');
  return {
    ...planCard(markdown, prose('In the terminal', MENU_HINT)),
    options: [
      { ...APPROVE, consequence, reply: () => ({ text: IMPLEMENT_PLAN, leavesPlanMode: true }) },
      { ...REQUEST_CHANGES, reply: ({ note = '' }) => ({ text: note }) },
      { ...stay, resolution: 'dismissed', reply: () => undefined },
    ],
  };
}
