import type { Ending } from '@/lib/model/session';
import type { Item, ServerRequest } from '../wire';

/**
 * One thing that the relay has learned about a thread. Turns and items are told by the stream, by a
 * page of turns and by the rollout, so each may come more than once. Times are epoch milliseconds.
 */
export type Fact =
  | { type: 'status'; status: 'idle' | 'active' | 'waiting' }
  | { type: 'turn-started'; turnId: string; at: number }
  | { type: 'turn-ended'; turnId: string; at: number; ending: Ending; error?: string }
  | { type: 'item'; turnId: string; at: number; item: Item; isDone: boolean }
  /** All commands that run now. */
  | { type: 'commands'; items: Item[] }
  | { type: 'request'; request: ServerRequest }
  | { type: 'resolved'; requestId: ServerRequest['id'] }
  /** Input was written to a running command. */
  | { type: 'typed'; itemId: string }
  /** The thread has waited for a while without a request that we know. */
  | { type: 'overdue' }
  /** We have unsubscribed, and will hear of no request's end. */
  | { type: 'left' }
  /** A browser's answer was taken. */
  | { type: 'answered'; key: string }
  /** Another thread was started to carry out this plan. */
  | { type: 'plan-moved'; text: string }
  | { type: 'sending'; messageId: string; text: string }
  | { type: 'sent'; messageId: string; turnId: string }
  | { type: 'not-sent'; messageId: string };

export type FactOf<Type extends Fact['type']> = Extract<Fact, { type: Type }>;
