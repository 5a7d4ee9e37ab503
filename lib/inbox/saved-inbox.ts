import type { RequestsCheckpoint, SessionsCheckpoint } from '@/lib/engine/checkpoints';
import type { Connection } from '@/lib/model/connection';
import type { SavedTurns } from '@/lib/model/saved-turns';
import type { SeenRequest } from './last-seen';

/** Keyed by `serverKey`, so that no request or session carries over when an address is edited. */
export interface SavedInbox {
  requests: Record<string, RequestsCheckpoint>;
  sessions: Record<string, SessionsCheckpoint>;
  /** Outlives the browser. */
  seen: Record<string, SeenRequest[]>;
  /** Outlives the browser, and an edit of the address: it is keyed by the connection's id. */
  turns: Record<string, SavedTurns>;
}

export function serverKey({ id, kind, url }: Connection): string {
  return JSON.stringify([id, kind, url]);
}
