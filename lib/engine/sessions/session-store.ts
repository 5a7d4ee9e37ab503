import type { DecodedEvent } from '@/lib/model/decoder';
import { isActive, type SessionState } from '@/lib/model/session';
import type { Update } from '../driver';
import type { LogicalClock } from '../logical-clock';
import type { TurnMarks } from '../turns/turn-marks';
import { hasEnded, isAtRest, nextTurnState, turnStateOf } from '../turns/turn-state';
import {
  applyInfo,
  applySessionStep,
  isEcho,
  ownState,
  type TrackedSession,
} from './tracked-session';

/** One server's sessions. Its work follows what changes, not how many there are. */
export class SessionStore {
  readonly all = new Map<string, TrackedSession>();
  /** The sessions that changed since `takeChanged`. */
  readonly #changed = new Set<TrackedSession>();
  /** The sessions that run, or whose turn has yet to be concluded. */
  readonly recent = new Set<TrackedSession>();
  /** The sessions that the server dropped just as their turn ended. They stay until it is concluded. */
  readonly #leaving = new Set<TrackedSession>();
  readonly #removed = new Set<string>();
  #activeStates?: Map<string, SessionState>;

  constructor(
    private readonly clock: LogicalClock,
    readonly marks: TurnMarks,
    /** The sessions in which a request waits. */
    private readonly asking: () => Iterable<string>,
    private readonly onChange: () => void,
  ) {}

  track(id: string): TrackedSession {
    let session = this.all.get(id);
    if (!session) {
      const turn = turnStateOf(this.marks.get(id));
      session = { id, progress: {}, turn, stateAt: 0, seenAt: 0, cursor: 0 };
      this.all.set(id, session);
    }
    return session;
  }

  /** The `seq` of the last event applied, or 0. */
  cursorOf(id: string): number {
    return this.all.get(id)?.cursor ?? 0;
  }

  /**
   * Applies what a read that began at `readAt` found or, without that, what an event said. Returns
   * the ids of the sessions that prove to have had a turn of which nothing is known.
   */
  apply({ sessions = [], listed, removed = [] }: Update, readAt?: number): string[] {
    const unheard: string[] = [];
    const at = readAt ?? this.clock.tick();
    for (const info of sessions) {
      const session = this.track(info.id);
      const wasMissed = session.turn.phase === 'missed';
      const wasActive = isActive(ownState(session));
      applyInfo(session, info, at, this.marks.since);
      const isMissed = session.turn.phase === 'missed' && !session.info?.parentId;
      if (isMissed && !wasMissed && !session.progress.message) unheard.push(session.id);
      this.#leaving.delete(session);
      if (readAt === undefined && info.state) session.stateAt = at;
      // A slower read that is under way may have looked before this turn began, and must not end it.
      else if (!wasActive && isActive(ownState(session))) session.stateAt = this.clock.tick();
      session.seenAt = Math.max(session.seenAt, at);
      this.touch(session);
    }
    for (const id of removed) {
      this.#removed.add(id);
      this.#forget(id);
    }
    if (!listed) return unheard;
    const ids = new Set(listed);
    for (const session of this.all.values()) {
      if (session.seenAt > at || ids.has(session.id)) continue;
      if (hasEnded(session.turn)) this.#leaving.add(session);
      else this.#forget(session.id);
    }
    return unheard;
  }

  /** Takes a session's turn to be over since `at`, in epoch milliseconds. */
  conclude(session: TrackedSession, at: number): void {
    session.turn = nextTurnState(session.turn, { type: 'conclude', at });
    this.touch(session);
    if (this.#leaving.delete(session)) this.#forget(session.id);
  }

  applyEvent(session: TrackedSession, event: DecodedEvent, liveAt: number | undefined): void {
    const at = this.clock.tick();
    session.cursor = event.seq ?? session.cursor;
    session.seenAt = at;
    if (event.steps?.length) {
      for (const step of event.steps)
        if (!liveAt || !isEcho(session, step, event.time))
          applySessionStep(session, step, at, liveAt);
      if (event.steps.some(({ kind, action }) => kind === 'turn' && action === 'end'))
        session.toldEndAt = event.time;
      // A replay has no times, so silence is counted from when it ends.
      session.heardAt = liveAt;
    }
    const { session: info, sessionTitle: title } = event;
    if (info || title !== undefined) {
      // The state that history tells of is past.
      const state = liveAt === undefined ? undefined : info?.state;
      applyInfo(session, { title, ...info, state }, at, this.marks.since);
      if (state) session.stateAt = at;
    }
    this.touch(session);
  }

  touch(session: TrackedSession): void {
    this.#activeStates = undefined;
    if (isAtRest(session.turn) || this.all.get(session.id) !== session) this.recent.delete(session);
    else this.recent.add(session);
    if (this.#changed.has(session)) return;
    this.#changed.add(session);
    this.onChange();
  }

  onRequestsChanged(): void {
    this.#activeStates = undefined;
  }

  takeChanged(): TrackedSession[] {
    const changed = [...this.#changed];
    this.#changed.clear();
    return changed;
  }

  /** Removes and returns the ids of the sessions that were deleted, or are no longer followed. */
  takeRemoved(): string[] {
    const removed = [...this.#removed];
    this.#removed.clear();
    return removed;
  }

  hasChanged(session: TrackedSession): boolean {
    return this.#changed.has(session);
  }

  /** The session and its ancestors, top-level first. */
  lineage(id: string): TrackedSession[] {
    const chain: TrackedSession[] = [];
    let session = this.all.get(id);
    while (session && !chain.includes(session)) {
      chain.unshift(session);
      const parentId = session.info?.parentId;
      session = parentId === undefined ? undefined : this.all.get(parentId);
    }
    return chain;
  }

  /** A session's state, with its requests and its sub-agents taken into account. */
  stateOf(session: TrackedSession): SessionState {
    return this.activeStates().get(session.id) ?? ownState(session);
  }

  /** The state of each session that runs or waits, itself or through a sub-agent. */
  activeStates(): Map<string, SessionState> {
    this.#activeStates ??= this.#deriveStates();
    return this.#activeStates;
  }

  #deriveStates(): Map<string, SessionState> {
    const asking = new Set(this.asking());
    const running = [...this.recent].filter((session) => isActive(ownState(session)));
    const children = new Map<TrackedSession, Set<TrackedSession>>();
    for (const id of [...asking, ...running.map((session) => session.id)]) {
      this.lineage(id).forEach((session, depth, chain) => {
        const below = children.get(session) ?? new Set();
        const child = chain[depth + 1];
        children.set(session, child ? below.add(child) : below);
      });
    }
    const states = new Map<string, SessionState>([...asking].map((id) => [id, 'waiting']));
    const derive = (session: TrackedSession): SessionState => {
      const known = states.get(session.id);
      if (known) return known;
      const own = ownState(session);
      // Set first, so that a cycle of parents ends.
      states.set(session.id, isActive(own) ? own : 'running');
      const below = [...(children.get(session) ?? [])].map(derive);
      if (below.length > 0 && below.every((state) => state === 'waiting'))
        states.set(session.id, 'waiting');
      return states.get(session.id) ?? own;
    };
    for (const session of children.keys()) derive(session);
    return states;
  }

  #forget(id: string): void {
    const session = this.all.get(id);
    if (!session) return;
    this.all.delete(id);
    this.#leaving.delete(session);
    this.touch(session);
  }
}
