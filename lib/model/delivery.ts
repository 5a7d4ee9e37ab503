import type { Resolution } from './resolution';

/** What became of a write. */
export type Delivery =
  | { result: 'accepted'; message?: string }
  | { result: 'already-settled'; message?: string; resolution?: Resolution }
  /** `refused` and `not-sent` changed nothing. `unknown` may have, or may yet. */
  | { result: 'refused' | 'not-sent' | 'unknown'; message: string };
