import type { ConnectionStatus } from '@/lib/model/connection';
import type { SavedTurns } from '@/lib/model/saved-turns';
import type { SavedDriver } from './driver-host';
import type { SavedRequests } from './requests/checkpoint';
import { saveSessions } from './sessions/checkpoint';
import type { SessionStore } from './sessions/session-store';
import type { TrackedSession } from './sessions/tracked-session';

/** Saved at once, since the badge and History rest on it. */
export interface RequestsCheckpoint extends SavedRequests {
  status: ConnectionStatus;
  notBefore: number;
}

/** Saved once the log has the events that its cursors pass. */
export type SessionsCheckpoint = { sessions: TrackedSession[] } & SavedDriver;

/** What one connection starts from. Only `turns` outlives the browser. */
export interface Checkpoints {
  requests?: RequestsCheckpoint;
  sessions?: SessionsCheckpoint;
  turns?: SavedTurns;
}

/** A driver's checkpoint is right only with every cursor, so both are kept or both are dropped. */
export function sessionsCheckpoint(
  store: SessionStore,
  driver: SavedDriver,
  budget: number,
): SessionsCheckpoint {
  const text = JSON.stringify(driver);
  const fits = text.length <= budget / 2;
  const { sessions, isWhole } = saveSessions(store, budget - (fits ? text.length : 0));
  if (fits && isWhole) return { sessions, ...JSON.parse(text) };
  return { sessions: sessions.map((session) => ({ ...session, cursor: 0 })) };
}
