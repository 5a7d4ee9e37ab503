import type { Answer } from '@/lib/model/request';
import type { Resolution } from '@/lib/model/resolution';

/** An answer given here. */
export interface Attempt {
  answer: Answer;
  /** What the server will have done if it takes the answer. */
  resolution: Resolution;
  /** The choice's label, unless it is the plain yes or no. */
  label?: string;
}

/** The server's own account of how a request ended. */
export interface Account {
  resolution?: Resolution;
  /** Whether the server's record shows that it took our answer. */
  ours?: boolean;
}

interface Attempts {
  /** An answer that may have arrived, or may yet. */
  unconfirmed?: Attempt;
  /** Why the last answer did not arrive, or is not known to have. */
  failure?: string;
}

/** How far a request has come. `at` is in epoch milliseconds. */
export type RequestState =
  /** Something waits, and has not been read yet. */
  | { phase: 'placeholder' }
  | ({ phase: 'waiting' } & Attempts)
  /** The server took our answer. */
  | { phase: 'accepted'; at: number; attempt: Attempt }
  /** It ended in some other way. `wasExplained`: the server was asked about `unconfirmed`. */
  | ({ phase: 'closed'; at: number; wasExplained: boolean } & Account & Attempts);

export type RequestEvent =
  /** An answer is about to leave. Without one, no answer is in doubt any more. */
  | { type: 'doubt'; attempt: Attempt | undefined }
  | { type: 'fail'; failure: string | undefined }
  | { type: 'accept'; attempt: Attempt; at: number }
  | ({ type: 'close'; at: number } & Account)
  | { type: 'explain' }
  | { type: 'reopen' };

/** The one way that a `RequestState` changes. An accepted answer is final. */
export function nextRequestState(state: RequestState, event: RequestEvent): RequestState {
  if (state.phase === 'accepted') return state;
  switch (event.type) {
    case 'doubt':
      return state.phase === 'placeholder' ? state : { ...state, unconfirmed: event.attempt };
    case 'fail':
      return state.phase === 'placeholder' ? state : { ...state, failure: event.failure };
    case 'accept':
      return { phase: 'accepted', attempt: event.attempt, at: closedAt(state) ?? event.at };
    case 'close': {
      const { at, resolution, ours } = event;
      if (state.phase !== 'closed')
        return { ...attemptsOf(state), phase: 'closed', at, resolution, ours, wasExplained: false };
      // The first account is the closest to the event. "Withdrawn" is only what is left over.
      const first = state.resolution === 'withdrawn' ? undefined : state.resolution;
      return {
        ...state,
        resolution: first ?? resolution ?? state.resolution,
        ours: state.ours ?? ours,
      };
    }
    case 'explain':
      return state.phase === 'closed' ? { ...state, wasExplained: true } : state;
    case 'reopen':
      return state.phase === 'closed' ? { ...attemptsOf(state), phase: 'waiting' } : state;
  }
}

export function attemptsOf(state: RequestState): Attempts {
  if (state.phase !== 'waiting' && state.phase !== 'closed') return {};
  return { unconfirmed: state.unconfirmed, failure: state.failure };
}

/** Undefined while the request is open. */
export function closedAt(state: RequestState): number | undefined {
  return 'at' in state ? state.at : undefined;
}

/** Whether it closed while an answer was in doubt, and the server has not been asked about that. */
export function needsExplaining(state: RequestState): boolean {
  return state.phase === 'closed' && state.unconfirmed !== undefined && !state.wasExplained;
}
