import { sameJson } from '@/lib/model/same-json';
import type { ClosedTurn, SavedTurns, Turn } from '@/lib/model/saved-turns';
import { isActive, isAnnounced, type SessionState } from '@/lib/model/session';
import type { SessionStore } from '../sessions/session-store';
import type { TrackedSession } from '../sessions/tracked-session';
import { hasEnded, isAtRest, isSurelyTurn } from './turn-state';

/**
 * How long a session must rest before its turn counts as over. An error can follow the end that it
 * explains, another model can replace one that failed, and background work wakes its agent.
 */
const REST_MS = { finished: 400, failed: 1_500, background: 3_000 };
const MAX_TURNS = 500;
const JUST_ENDED_MS = 2 * 60_000;

/** What a session says of its latest turn. */
export type TurnDetails = Omit<Turn, 'key' | 'ending' | 'endedAt' | 'isRead'> & {
  endedAt?: number;
};

export interface WaitingTurnsDeps {
  sessions: SessionStore;
  keyOf(sessionId: string, concludedAt: number): string;
  /** Undefined for a session that the server has not described. */
  describe(session: TrackedSession): TurnDetails | undefined;
  onChange(): void;
}

/** The turns that wait for the person: at most one for each top-level session. */
export class WaitingTurns {
  /** By session, oldest first. */
  readonly #turns: Map<string, Turn>;
  #closed: ClosedTurn[];
  readonly #restingSince = new WeakMap<TrackedSession, number>();
  /** When each paused turn becomes a finish, because its background work has ended. By its key. */
  readonly #finishesAt = new Map<string, number>();

  constructor(
    private readonly deps: WaitingTurnsDeps,
    saved?: Pick<SavedTurns, 'waiting' | 'closed'>,
  ) {
    this.#turns = new Map(saved?.waiting.map((turn) => [turn.sessionId, turn]));
    this.#closed = saved?.closed ?? [];
  }

  /** A turn stands back while its session is busy, until that proves to be another turn or not. */
  visible(): Turn[] {
    return [...this.#turns.values()].filter(({ sessionId }) => !this.#isBusy(sessionId));
  }

  get(key: string): Turn | undefined {
    return [...this.#turns.values()].find((turn) => turn.key === key);
  }

  isUnread(sessionId: string): boolean {
    const turn = this.#turns.get(sessionId);
    return turn !== undefined && !turn.isRead && !this.#isBusy(sessionId);
  }

  markRead(turn: Turn): void {
    this.#put({ ...turn, isRead: true });
  }

  close(turn: Turn | undefined): void {
    if (!turn) return;
    this.#turns.delete(turn.sessionId);
    this.#finishesAt.delete(turn.key);
    this.#closed.push({ key: turn.key, session: turn.source.ancestry.join(' › ') });
    this.deps.onChange();
  }

  /** Removes and returns the turns that have been closed, but not while their reply is on its way. */
  takeClosed(isReplying: (key: string) => boolean): ClosedTurn[] {
    const final = this.#closed.filter(({ key }) => !isReplying(key));
    this.#closed = this.#closed.filter(({ key }) => isReplying(key));
    if (final.length > 0) this.deps.onChange();
    return final;
  }

  /** Concludes the turns that have rested long enough, and returns those to announce. */
  conclude(now: number): Turn[] {
    const { sessions } = this.deps;
    const ended: Turn[] = [];
    for (const id of sessions.takeRemoved()) this.close(this.#turns.get(id));
    for (const session of sessions.recent) {
      const state = sessions.stateOf(session);
      if (isSurelyTurn(session.turn)) this.close(this.#turns.get(session.id));
      if (isActive(state) || !hasEnded(session.turn)) {
        this.#restingSince.delete(session);
        continue;
      }
      const since = this.#restingSince.get(session) ?? now;
      this.#restingSince.set(session, since);
      if (this.#dueAt(session) <= now) ended.push(...this.#end(session, state, since));
    }
    for (const [key, dueAt] of this.#finishesAt) {
      const turn = dueAt <= now ? this.get(key) : undefined;
      if (turn && !this.#isBusy(turn.sessionId)) {
        this.#finishesAt.delete(key);
        ended.push(this.#put({ ...turn, stillRunning: [] }));
      }
    }
    return ended;
  }

  /** When `conclude` has work to do although nothing changes, in epoch milliseconds. */
  dueTimes(): number[] {
    const resting = [...this.deps.sessions.recent].map((session) => this.#dueAt(session));
    return [...resting, ...this.#finishesAt.values()];
  }

  /** Takes what the server has told since each turn ended. Call it only once the server is read. */
  refresh(changed: ReadonlyMap<string, TrackedSession>, now: number): void {
    for (const turn of this.visible()) {
      const session = this.deps.sessions.all.get(turn.sessionId);
      const last = changed.get(turn.sessionId);
      if (session?.info && last) this.#update(turn, session, now);
      if (session?.info) continue;
      if (last?.info?.isUnattended ?? turn.isUnattended) this.close(turn);
      else this.#put(withoutSession(turn));
    }
  }

  /** The sessions whose turn ended moments ago. The last driver may have died while reading it. */
  justEnded(now: number): string[] {
    const { recent, marks } = this.deps.sessions;
    const ending = [...recent].filter(({ turn }) => hasEnded(turn)).map(({ id }) => id);
    const isRecent = (id: string): boolean =>
      now - (marks.get(id)?.concludedAt ?? 0) < JUST_ENDED_MS;
    return [...ending, ...[...this.#turns.keys()].filter(isRecent)];
  }

  save(): Pick<SavedTurns, 'waiting' | 'closed'> {
    return { waiting: [...this.#turns.values()], closed: this.#closed };
  }

  #dueAt(session: TrackedSession): number {
    const hasFailed = this.deps.sessions.stateOf(session) === 'failed';
    const since = this.#restingSince.get(session) ?? Number.POSITIVE_INFINITY;
    return since + REST_MS[hasFailed ? 'failed' : 'finished'];
  }

  #isBusy(sessionId: string): boolean {
    const { sessions } = this.deps;
    const session = sessions.all.get(sessionId);
    return !!session && (!isAtRest(session.turn) || isActive(sessions.stateOf(session)));
  }

  #end(session: TrackedSession, ending: SessionState, restingSince: number): Turn[] {
    const details = session.info?.parentId ? undefined : this.deps.describe(session);
    const endedAt = endTimeOf(session, details, restingSince);
    this.#restingSince.delete(session);
    this.close(this.#turns.get(session.id));
    this.deps.sessions.conclude(session, restingSince);
    const hasLeft = !this.deps.sessions.all.has(session.id);
    if (!details || !isAnnounced(ending) || (hasLeft && details.isUnattended)) return [];
    const key = this.deps.keyOf(session.id, restingSince);
    const turn = this.#put({ ...details, key, ending, endedAt });
    if (this.#turns.size > MAX_TURNS) this.close(this.#turns.values().next().value);
    return [turn];
  }

  #update(turn: Turn, session: TrackedSession, now: number): void {
    const state = this.deps.sessions.stateOf(session);
    const details = this.deps.describe(session);
    // A list may count a stop as a failure, until the session's events are read.
    if (state === 'stopped') this.close(turn);
    if (state === 'stopped' || !details) return;
    const { error = turn.error, source, stillRunning } = details;
    // A list or a checkpoint may have only the end of the message.
    const isNewText = details.message && !turn.message?.endsWith(details.message.slice(1));
    const message = isNewText ? details.message : turn.message;
    const hasFinished = turn.stillRunning.length > 0 && stillRunning.length === 0;
    if (!hasFinished) this.#finishesAt.delete(turn.key);
    else if (!this.#finishesAt.has(turn.key))
      this.#finishesAt.set(turn.key, now + REST_MS.background);
    this.#put({
      ...{ ...turn, message, error, isSessionGone: undefined },
      // `finished` is also what a session at rest is called before its ending has been read.
      ending: isAnnounced(state) && state !== 'finished' ? state : turn.ending,
      source: { ...source, prompt: source.prompt ?? turn.source.prompt },
      stillRunning: hasFinished ? turn.stillRunning : stillRunning,
      lastTurn: details.lastTurn ?? turn.lastTurn,
      isUnattended: details.isUnattended,
      hasWork: details.hasWork,
      reply: details.reply,
    });
  }

  #put(turn: Turn): Turn {
    if (sameJson(turn, this.#turns.get(turn.sessionId))) return turn;
    this.#turns.set(turn.sessionId, turn);
    this.deps.onChange();
    return turn;
  }
}

function withoutSession(turn: Turn): Turn {
  const source = { ...turn.source, terminal: undefined };
  return { ...turn, source, reply: undefined, stillRunning: [], isSessionGone: true };
}

/** The server's time, unless that is still an earlier turn's. */
function endTimeOf(
  { turn, info }: TrackedSession,
  details: TurnDetails | undefined,
  restingSince: number,
): number {
  const isMissed = turn.phase === 'missed';
  const told = details?.endedAt ?? (isMissed ? info?.updatedAt : undefined) ?? 0;
  const isThisTurn = told > Math.max(details?.startedAt ?? 0, turn.concludedAt ?? 0);
  return isThisTurn ? Math.min(told, restingSince) : restingSince;
}
