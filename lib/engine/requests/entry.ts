import type { RequestSource } from '@/lib/model/inbox';
import type { AgentRequest } from '@/lib/model/request';
import { nextRequestState, type RequestEvent, type RequestState } from './request-state';

/** A request's content, measured. */
export interface Card {
  request: AgentRequest;
  /** A hash of what the card shows. It stays when `request` is abridged for the checkpoint. */
  fingerprint: string;
  /** The fingerprint is that of the whole card, so another fingerprint means another request. */
  isComplete: boolean;
  /** The length of the request as JSON. */
  size: number;
}

/** One request, from when we learn of it until History has it. Plain JSON. */
export interface Entry extends Card {
  key: string;
  /** The key of the placeholder that it replaced. */
  replaces?: string;
  state: RequestState;
  /** When it began to wait, in epoch milliseconds. */
  since: number;
  /** The logical time at which we learned of it. */
  knownAt: number;
  /** Another connection shows the same request. */
  isDuplicate?: boolean;
  /** Kept here, since the session may be gone before History records the request. */
  source?: RequestSource;
}

export function advance(entry: Entry, event: RequestEvent): void {
  entry.state = nextRequestState(entry.state, event);
}

export function isPlaceholder({ state }: Entry): boolean {
  return state.phase === 'placeholder';
}
