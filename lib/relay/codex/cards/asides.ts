// Cards for what Codex asks without a request. Their answer is a message from the person.
import { SEND, SKIP } from '@/lib/cards/choices';
import { prose } from '@/lib/cards/details';
import { planCard, questionCard } from '@/lib/cards/input-cards';
import type { Answer } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';
import { writeQuestionReply } from '@/lib/records/codex/question-reply';
import { type Card, NOTE, wordsOf } from '../../core/card';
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
  const asked = [...(item.questions ?? []).entries()].filter(([at]) => unanswered.includes(at));
  const questions = asked.map(([index, { title, options }]) => ({
    ...{ id: String(index), text: title, options: (options ?? []).map((label) => ({ label })) },
    ...{ multiple: false, allowsOwnWords: true, maxLength: MAX_TEXT_LENGTH },
  }));
  const reply = (given: Answer): Outgoing => {
    const replies = asked.map(([index, { title }], position) => {
      const answer = wordsOf(given, position).join('\n');
      return { itemId: item.id, index, question: title, answer };
    });
    return { text: writeQuestionReply(replies) };
  };
  return {
    ...questionCard(questions),
    nonBlocking: true,
    options: [
      { ...SEND, reply },
      { ...SKIP, reply: () => undefined },
    ],
  };
}

export function proposedPlanCard(markdown: string): MessageCard {
  return {
    ...planCard(markdown, prose('In the terminal', MENU_HINT)),
    options: [
      {
        ...{ id: 'approve', label: 'Approve', role: 'accept' },
        consequence: 'Codex leaves Plan mode and implements the plan.',
        reply: () => ({ text: IMPLEMENT_PLAN, leavesPlanMode: true }),
      },
      {
        ...{ id: 'revise', label: 'Request changes', role: 'refuse' },
        note: { ...NOTE, label: 'What should change', required: true },
        reply: ({ note = '' }) => ({ text: note }),
      },
      {
        ...{ id: 'stay', label: 'Stay in Plan mode', role: 'other', resolution: 'dismissed' },
        consequence: 'Puts this card away, and sends nothing.',
        reply: () => undefined,
      },
    ],
  };
}
