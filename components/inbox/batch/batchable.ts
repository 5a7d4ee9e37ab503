import type { ListedRequest } from '@/lib/browser/protocol';
import { mayJoinBatch } from '@/lib/cards/quick-answers';

/** An abridged request has not been shown whole yet. */
export function isBatchable(waiting: ListedRequest, isInStep: boolean): boolean {
  return !waiting.abridged && mayJoinBatch(waiting, isInStep);
}
