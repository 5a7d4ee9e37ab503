import { tail } from '@/lib/model/text';
import type { SessionStore } from './session-store';
import type { TrackedSession } from './tracked-session';
import type { TurnEndings } from './turn-endings';

const MAX_AWAITED_MESSAGE = 50_000;
const MAX_MESSAGE = 2_000;

export interface SavedSessions {
  sessions: TrackedSession[];
  watchedSince?: number;
}

/** Saves what a list cannot tell the next worker, most needed first, within `budget` characters. */
export function saveSessions(
  store: SessionStore,
  budget: number,
): { saved: SavedSessions; isWhole: boolean } {
  const need = (session: TrackedSession): number =>
    Number(session.hasRun || session.awaitsPerson || 0);
  const wanted = [...store.all.values()]
    .filter(({ cursor, hasRun, endedAt, wasRead }) => cursor > 0 || hasRun || endedAt || wasRead)
    .sort((a, b) => need(b) - need(a) || b.seenAt - a.seenAt);
  const sessions: TrackedSession[] = [];
  let left = budget;
  for (const session of wanted) {
    const { message } = session.progress;
    const limit = session.awaitsPerson ? MAX_AWAITED_MESSAGE : MAX_MESSAGE;
    const progress = { ...session.progress, message: message && tail(message, limit) };
    // Logical times mean nothing to another worker.
    const text = JSON.stringify({ ...session, progress, stateAt: 0, seenAt: 0, turnStepAt: 0 });
    left -= text.length;
    if (left < 0) break;
    sessions.push(JSON.parse(text));
  }
  return { saved: { sessions, watchedSince: store.watchedSince }, isWhole: left >= 0 };
}

export function restoreSessions(
  store: SessionStore,
  endings: TurnEndings,
  saved: SavedSessions,
): void {
  store.watchedSince = saved.watchedSince;
  for (const session of saved.sessions) {
    store.all.set(session.id, session);
    if (session.awaitsPerson) endings.awaiting.add(session);
    store.touch(session);
  }
}
