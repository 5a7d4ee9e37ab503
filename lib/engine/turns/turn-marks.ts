import { sameJson } from '@/lib/model/same-json';
import type { SavedTurns, TurnMark } from '@/lib/model/saved-turns';
import { markOf, type TurnState } from './turn-state';

const MAX_MARKS = 300;

/** Which turns are accounted for. This outlives the sessions, the worker and the browser. */
export class TurnMarks {
  /** Set at a connection's first check, so that a new connection brings no old turns. */
  since?: number;
  readonly #marks: Map<string, TurnMark>;

  constructor(saved?: Pick<SavedTurns, 'since' | 'marks'>) {
    this.since = saved?.since;
    this.#marks = new Map(saved?.marks);
  }

  get(sessionId: string): TurnMark | undefined {
    return this.#marks.get(sessionId);
  }

  /** Takes the state of a session that last changed at `updatedAt`. Returns whether that was new. */
  note(sessionId: string, state: TurnState, updatedAt = 0): boolean {
    if (state.name === undefined && state.concludedAt === undefined) return false;
    const known = this.#marks.get(sessionId);
    if (known && sameJson(known, markOf(state, known.at))) return false;
    this.#marks.set(sessionId, markOf(state, Math.max(updatedAt, state.concludedAt ?? 0)));
    return true;
  }

  /** Drops the oldest marks past the limit. `since` moves past them, so their turns stay old. */
  prune(): void {
    if (this.#marks.size <= MAX_MARKS) return;
    const oldest = [...this.#marks].sort(([, a], [, b]) => b.at - a.at).slice(MAX_MARKS);
    for (const [sessionId, { at }] of oldest) {
      this.#marks.delete(sessionId);
      this.since = Math.max(this.since ?? 0, Math.min(at, Date.now()));
    }
  }

  save(): Pick<SavedTurns, 'since' | 'marks'> {
    return { since: this.since, marks: [...this.#marks] };
  }
}
