import type { DriverContext, Update } from '@/lib/engine/driver';
import { isActive, type SessionInfo } from '@/lib/model/session';
import {
  describeRow,
  flaggedKinds,
  isRoot,
  isRunning,
  looksSame,
  progressOf,
  type Row,
  stateOf,
  workingSubAgents,
} from './row';
import { isStreamed } from './streams';

/** How long a session stays in `busy` after its row changed. */
const BUSY_MS = 30_000;
/** A stream can lag behind the list, so the list has the last word this long after a turn's event. */
const CONFIRM_AFTER_MS = 1_000;
/** A failure from before we connected is worth reading the reason for while it is this recent. */
const RECENT_FAILURE_MS = 60 * 60_000;

/** TALOS dates no turn. Between two lists this close, a turn's start is as good as seen. */
const CLOSE_LISTS_MS = 2_000;

const RECENT_SESSIONS = 20;

export interface ListedSession {
  row: Row;
  /** Epoch milliseconds, or 0 for a row that is as we first found it. */
  changedAt: number;
  /** When a stream last told of a turn's start or end, or is due to, until the list has confirmed it. */
  turnEventAt?: number;
  /** Its turn has ended, and only its events can say with what words or error. */
  isEndingUnread?: boolean;
  hasQueue?: boolean;
}

/** The rows of TALOS's list. Thousands may rest, so only those that changed cause any work. */
export class SessionList {
  /** Newest first. */
  rows: Row[] = [];
  /** The latest few top-level sessions: no route lists what waits in all of them at once. */
  recent: Row[] = [];
  /** Those that run, wait or have just changed. */
  busy: ListedSession[] = [];
  #byId?: Map<string, ListedSession>;
  #listedAt = 0;

  constructor(private readonly context: DriverContext) {}

  get(sessionId: string): ListedSession | undefined {
    return this.#byId?.get(sessionId);
  }

  /** Takes a new list, and returns what changed. */
  update(rows: Row[]): Update {
    const now = Date.now();
    const byId = new Map<string, ListedSession>();
    const sessions: Update['sessions'] = [];
    this.busy = [];
    for (const row of rows) {
      const known = this.get(row.sessionId);
      const listed = known ?? this.#firstSeen(row);
      const hasChanged = known !== undefined && !looksSame(known.row, row);
      const confirms = now - (listed.turnEventAt ?? now) >= CONFIRM_AFTER_MS;
      if (hasChanged) listed.changedAt = now;
      if (hasChanged && progressOf(known.row) !== progressOf(row))
        listed.isEndingUnread = !isRunning(row) && !this.#wasEndHeard(listed);
      if (confirms) listed.turnEventAt = undefined;
      if (hasChanged && this.#isStreamDue(known, row)) {
        // A stream that is behind would start and end this turn once more, so it speaks first.
        listed.turnEventAt ??= now + CONFIRM_AFTER_MS;
        sessions.push({ id: row.sessionId });
      } else if (!known || hasChanged || confirms) {
        const info = { ...this.#describe(row, listed), ...this.#startOf(known?.row, row, now) };
        const isStopped =
          known && info.state === 'finished' && this.#wasTreeStopped(known.row, now);
        sessions.push(isStopped ? { ...info, state: 'stopped' } : info);
      }
      if (isRunning(row) || now - listed.changedAt < BUSY_MS || flaggedKinds(row).length > 0)
        this.busy.push(listed);
      listed.row = row;
      byId.set(row.sessionId, listed);
    }
    this.rows = rows;
    this.recent = rows.filter(isRoot).slice(0, RECENT_SESSIONS);
    this.#byId = byId;
    this.#listedAt = now;
    return { sessions, listed: [...byId.keys()] };
  }

  /** Whether a turn has ended whose end a live stream has yet to bring. */
  #isStreamDue({ row: before, turnEventAt }: ListedSession, row: Row): boolean {
    if (turnEventAt && this.context.session(row.sessionId)?.state === stateOf(row)) return false;
    const hasEnded = stateOf(row) !== 'running' && progressOf(before) !== progressOf(row);
    return hasEnded && workingSubAgents(before) === 0 && isStreamed(this.context, row.sessionId);
  }

  /** A stream may have told only of the turn's start, or have dropped while its end was due. */
  #wasEndHeard({ row, turnEventAt }: ListedSession): boolean {
    const state = this.context.session(row.sessionId)?.state;
    return turnEventAt !== undefined && !(state && isActive(state));
  }

  /** When a new turn began, or 0 if that was not seen, so that no earlier turn's time stands. */
  #startOf(before: Row | undefined, row: Row, now: number): SessionInfo {
    const wasRunning = before && stateOf(before) === 'running';
    if (wasRunning || (before && progressOf(before) === progressOf(row))) return {};
    if (!before && this.context.session(row.sessionId)) return {};
    const wasSeen = isRunning(row) && now - this.#listedAt < CLOSE_LISTS_MS;
    return { turnStartedAt: wasSeen ? now : 0 };
  }

  /** A parent that only waited for its sub-agents keeps its own turn's outcome when they are stopped. */
  #wasTreeStopped(before: Row, now: number): boolean {
    if (isRunning(before) || workingSubAgents(before) === 0) return false;
    // Sub-agents are newer than their parent, so their rows have been taken already.
    const ended = this.busy.filter(
      ({ row, changedAt }) => row.padreId === before.sessionId && changedAt === now,
    );
    return ended.length > 0 && ended.every(({ row }) => stateOf(row) === 'stopped');
  }

  #firstSeen(row: Row): ListedSession {
    const before = this.context.session(row.sessionId);
    const { state, updatedAt = 0 } = describeRow(row);
    const isNews = before
      ? isActive(before.state) || before.updatedAt !== updatedAt || Boolean(before.queue?.length)
      : this.#byId !== undefined ||
        (state === 'failed' && Date.now() - updatedAt < RECENT_FAILURE_MS);
    return {
      row,
      changedAt: isNews ? Date.now() : 0,
      isEndingUnread: isNews && !isRunning(row),
      hasQueue: Boolean(before?.queue?.length),
    };
  }

  #describe(row: Row, { isEndingUnread }: ListedSession): NonNullable<Update['sessions']>[number] {
    const { sessionId: id } = row;
    const { usage, ...info } = describeRow(row);
    const known = this.context.session(id);
    const cost = usage?.cost ?? known?.usage?.cost;
    // A session that runs only through its sub-agents has begun no new turn.
    if (info.activity) info.lastMessage = known?.lastMessage;
    // A whole turn fell between two lists, so the last words that are known are an earlier turn's.
    const isMissed = known && !isActive(known.state) && known.updatedAt !== info.updatedAt;
    if (isMissed && isEndingUnread && !info.activity) info.lastMessage = '';
    // TALOS has no address for one session.
    return {
      ...info,
      id,
      usage: usage && { ...usage, cost },
      url: `${this.context.connection.url}/`,
    };
  }
}
