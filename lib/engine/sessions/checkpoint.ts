import { tail } from '@/lib/model/text';
import { isAtRest, turnStateOf } from '../turns/turn-state';
import type { SessionStore } from './session-store';
import type { TrackedSession } from './tracked-session';

/** Of a session's last message. A turn that has been concluded keeps its own copy. */
const MAX_MESSAGE = { inTurn: 50_000, atRest: 2_000 };

/** Saves what a list cannot tell the next worker, most needed first, within `budget` characters. */
export function saveSessions(
  store: SessionStore,
  budget: number,
): { sessions: TrackedSession[]; isWhole: boolean } {
  const need = ({ turn }: TrackedSession): number => Number(!isAtRest(turn));
  const wanted = [...store.all.values()]
    .filter(({ cursor, turn, wasRead }) => cursor || !isAtRest(turn) || turn.concludedAt || wasRead)
    .sort((a, b) => need(b) - need(a) || b.seenAt - a.seenAt);
  const sessions: TrackedSession[] = [];
  let left = budget;
  for (const session of wanted) {
    const { message } = session.progress;
    const limit = MAX_MESSAGE[isAtRest(session.turn) ? 'atRest' : 'inTurn'];
    const progress = { ...session.progress, message: message && tail(message, limit) };
    // Logical times mean nothing to another worker.
    const text = JSON.stringify({ ...session, progress, stateAt: 0, seenAt: 0 });
    left -= text.length;
    if (left < 0) break;
    sessions.push(JSON.parse(text));
  }
  return { sessions, isWhole: left >= 0 };
}

export function restoreSessions(store: SessionStore, sessions: TrackedSession[]): void {
  for (const saved of sessions) {
    const mark = store.marks.get(saved.id);
    // A turn is saved at once and this checkpoint later, so the checkpoint may not know of its end.
    const isBehind = (mark?.concludedAt ?? 0) > (saved.turn.concludedAt ?? 0);
    const session: TrackedSession = isBehind
      ? { ...saved, state: 'not-running', progress: {}, turn: turnStateOf(mark) }
      : saved;
    store.all.set(session.id, session);
    store.touch(session);
  }
}
