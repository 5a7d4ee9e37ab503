import type { EndedTurn } from '@/lib/model/inbox';
import { isActive, type SessionState } from '@/lib/model/session';
import type { SessionStore } from './session-store';
import type { TrackedSession } from './tracked-session';

/**
 * How long a session must rest before its turn counts as over. An error can follow the end that it
 * explains, and a failed model can be replaced by another that carries on.
 */
const REST_MS = { finished: 400, failed: 1_500 };

/** Whoever stopped or paused a session knows that it ended. */
export function isAnnounced(state: SessionState): state is EndedTurn['ending'] {
  return state === 'finished' || state === 'failed' || state === 'interrupted';
}

/** Notices each ending of a top-level session once, whether a stream or a list told of it. */
export class TurnEndings {
  readonly #restingSince = new WeakMap<TrackedSession, number>();
  /** The sessions whose ending the person has yet to dismiss. */
  readonly awaiting = new Set<TrackedSession>();

  constructor(private readonly sessions: SessionStore) {}

  /** Returns the sessions that have just ended, and when to look again if nothing changes. */
  review(): { ended: TrackedSession[]; nextAt: number } {
    const now = Date.now();
    const ended: TrackedSession[] = [];
    let nextAt = Number.POSITIVE_INFINITY;
    for (const session of this.awaiting) {
      const isGone = this.sessions.all.get(session.id) !== session;
      if (isGone || !isAnnounced(this.sessions.stateOf(session))) this.dismiss(session);
    }
    for (const session of this.sessions.recent) {
      const state = this.sessions.stateOf(session);
      if (isActive(state)) {
        this.#restingSince.delete(session);
        continue;
      }
      const since = this.#restingSince.get(session) ?? now;
      this.#restingSince.set(session, since);
      const dueAt = since + REST_MS[state === 'failed' ? 'failed' : 'finished'];
      if (dueAt > now) nextAt = Math.min(nextAt, dueAt);
      else if (this.#end(session, state, since)) ended.push(session);
    }
    return { ended, nextAt };
  }

  dismiss(session: TrackedSession): void {
    this.awaiting.delete(session);
    session.awaitsPerson = session.unread = false;
    this.sessions.touch(session);
  }

  #end(session: TrackedSession, state: SessionState, at: number): boolean {
    const announces = session.info !== undefined && !session.info.parentId && isAnnounced(state);
    this.#restingSince.delete(session);
    this.sessions.recent.delete(session);
    Object.assign(session, {
      hasRun: false,
      endedAt: at,
      unread: announces,
      awaitsPerson: announces,
    });
    if (announces) this.awaiting.add(session);
    this.sessions.touch(session);
    return announces;
  }
}
