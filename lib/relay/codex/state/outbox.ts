import type { QueuedMessage } from '@/lib/model/session';
import type { Fact } from './fact';
import type { Turns } from './turns';

/**
 * A message from a browser that the model has not read. Codex takes it at once, but only queues it
 * for the next call of the model, and a stop empties that queue without a word.
 */
type Unread =
  | { phase: 'sending'; id: string; text: string }
  | { phase: 'queued'; id: string; text: string; turnId: string }
  | { phase: 'dropped'; id: string; text: string };

export type Outbox = Unread[];

const MAX_MESSAGES = 20;

function track(outbox: Outbox, fact: Fact): Outbox {
  switch (fact.type) {
    case 'sending': {
      const { messageId: id, text } = fact;
      // A message that was handed back is dealt with once its words are sent again.
      const kept = outbox.filter((one) => one.phase !== 'dropped' || !text.includes(one.text));
      return [...kept, { phase: 'sending' as const, id, text }].slice(-MAX_MESSAGES);
    }
    case 'sent':
      return outbox.map((one) =>
        one.id === fact.messageId ? { ...one, phase: 'queued', turnId: fact.turnId } : one,
      );
    case 'not-sent':
      return outbox.filter(({ id }) => id !== fact.messageId);
    case 'item':
      return outbox.filter(({ id }) => id !== fact.item.clientId);
    // After a whole further turn, the person has moved on.
    case 'turn-ended':
      return outbox.filter(({ phase }) => phase !== 'dropped');
    default:
      return outbox;
  }
}

/** `turns` already holds what the same fact changed. */
export function stepOutbox(outbox: Outbox, news: Fact[], turns: Turns): Outbox {
  return news
    .reduce(track, outbox)
    .map((one) =>
      one.phase === 'queued' && turns.endedIds.includes(one.turnId)
        ? { phase: 'dropped', id: one.id, text: one.text }
        : one,
    );
}

export function queueOf(outbox: Outbox): QueuedMessage[] {
  return outbox
    .filter(({ phase }) => phase !== 'sending')
    .map(({ id, text, phase }) => ({ id, text, commands: [], undelivered: phase === 'dropped' }));
}
