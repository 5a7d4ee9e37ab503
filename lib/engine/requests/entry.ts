import type { RequestSource } from '@/lib/model/inbox';
import type { AgentRequest, Answer } from '@/lib/model/request';
import type { Resolution } from '@/lib/model/resolution';

/** An answer given here. */
export interface Attempt {
  answer: Answer;
  /** What the server will have done if it takes the answer. */
  resolution: Resolution;
  /** The choice's label, unless it is the plain yes or no. */
  label?: string;
}

/** One request, from when we learn of it until History has it. Plain JSON. */
export interface Entry {
  key: string;
  /** The key of the placeholder that it replaced. */
  replaces?: string;
  request: AgentRequest;
  /** Read it with `fingerprintOf`. */
  fingerprint?: string;
  /** The fingerprint is that of the whole card, so another one means another request. */
  isComplete: boolean;
  isPlaceholder?: boolean;
  /** The length of the request as JSON. */
  size: number;
  since: number;
  hiddenUntil?: number;
  /** Another connection shows the same request. */
  isDuplicate?: boolean;
  source?: RequestSource;
  /** The logical time at which we learned of it. */
  knownAt: number;

  sending?: Attempt;
  /** It may have arrived, or may yet. */
  unconfirmed?: Attempt;
  accepted?: Attempt;
  failure?: string;

  /** Epoch milliseconds. */
  closedAt?: number;
  resolution?: Resolution;
  /** Whether the server's record shows that it took our answer. */
  ours?: boolean;
  /** The server has been asked what became of the unconfirmed answer. */
  wasExplained?: boolean;
}

export function isVisible({ hiddenUntil = 0, isDuplicate }: Entry, now: number): boolean {
  return !isDuplicate && hiddenUntil <= now;
}
