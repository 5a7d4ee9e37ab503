import type { Delivery } from '@/lib/model/delivery';
import { type CommandCall, isAnnounced } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import type { TurnWork } from '@/lib/model/turn-work';
import {
  COMMAND_IDS,
  type CommandId,
  type HistoryPage,
  type HistoryRange,
  type RelayEvent,
  type RelaySession,
} from '@/lib/protocol/relay';
import { BoundedMap } from './bounded-map';
import { failedDelivery } from './refusal';
import { RequestStore } from './request-store';
import { addUsage, summarize } from './session-summary';

const MAX_SESSIONS = 1_000;
const MAX_REMEMBERED_COMMANDS = 200;
const MAX_CLOSED_SESSIONS = 200;
const MAX_START_WAIT_MS = 3_000;

/** What a browser can ask of one session. */
export interface SessionHandlers
  extends Partial<Record<CommandId, (text: string) => Promise<void>>> {
  /** Reads what one turn did from the agent's own record. */
  work?(turnId: string): Promise<TurnWork | undefined>;
  /** Reads the session's earlier events from that record. */
  history?(range: HistoryRange): Promise<HistoryPage>;
  /** When the person was last at the terminal. Each new request and each turn's end carries it. */
  attendedAt?(): number | undefined;
}

/** The handlers that are still called after their session has closed. */
export type RecordHandlers = Pick<SessionHandlers, 'work' | 'history'>;

interface Entry<Handlers = SessionHandlers> {
  info: RelaySession;
  handlers: Handlers;
}

/** An event as an agent reports it. */
export type AgentEvent = Omit<RelayEvent, 'sessionId' | 'session' | 'time'> & {
  /** When it happened, if that was a moment ago. */
  time?: number;
  session?: Omit<RelaySession, 'id'>;
};

function abilitiesOf(handlers: SessionHandlers): Omit<RelaySession, 'id'> {
  return {
    accepts: COMMAND_IDS.filter((id) => handlers[id]),
    recordsWork: handlers.work !== undefined,
  };
}

function mayAlert({ steps = [] }: AgentEvent): boolean {
  return steps.some(({ kind, action }) =>
    ['turn end', 'request start'].includes(`${kind} ${action}`),
  );
}

/** What the agents have reported, and who listens. It knows no socket and no agent's protocol. */
export class Hub {
  readonly startedAt = Date.now();
  readonly requests = new RequestStore((sessionId, event) => this.publish(sessionId, event));
  private readonly entries = new Map<string, Entry>();
  private readonly listeners = new Set<(event: RelayEvent) => void>();
  private readonly attempts = new BoundedMap<string, Promise<Delivery>>(MAX_REMEMBERED_COMMANDS);
  /** A closed session's last turn may still wait for review, and the inspector still lists it. */
  private readonly closed = new BoundedMap<string, Entry<RecordHandlers>>(MAX_CLOSED_SESSIONS);
  private readonly problemsByAgent = new Map<string, string>();
  private readonly lookingBrowsers = new Set<string>();
  private firstReads: Promise<unknown> = Promise.resolve();

  /** A person has the inbox of some browser in front of them. */
  get isWatched(): boolean {
    return this.lookingBrowsers.size > 0;
  }

  setLooking(browserId: string, isLooking: boolean): void {
    if (isLooking) this.lookingBrowsers.add(browserId);
    else this.lookingBrowsers.delete(browserId);
  }

  /**
   * Holds back the state from browsers until an agent has found what waited before this relay
   * started. A browser would otherwise close those requests, and then see them anew.
   */
  awaitFirstRead(read: Promise<unknown>): void {
    const limit = new Promise((resolve) => setTimeout(resolve, MAX_START_WAIT_MS));
    this.firstReads = Promise.allSettled([this.firstReads, Promise.race([read, limit])]);
  }

  async whenReady(): Promise<void> {
    await this.firstReads;
  }

  session(sessionId: string): RelaySession | undefined {
    return this.entries.get(sessionId)?.info;
  }

  sessions(): RelaySession[] {
    return [...this.entries.values()].map(({ info }) => info);
  }

  /** The closed sessions whose last turn has ended. A browser may have been away at the time. */
  closedSessions(): RelaySession[] {
    return [...this.closed.values()].flatMap(({ info }) => {
      const { id, parentId, lastTurn, state } = info;
      const hasTurn = isAnnounced(state) && lastTurn !== undefined && !parentId;
      return hasTurn && !this.entries.has(id) ? { ...info, accepts: [] } : [];
    });
  }

  problems(): string[] {
    return [...this.problemsByAgent.values()];
  }

  subscribe(listener: (event: RelayEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  addSession(session: RelaySession, handlers: SessionHandlers = {}): void {
    if (this.entries.size >= MAX_SESSIONS) {
      throw new Error(`The relay watches at most ${MAX_SESSIONS} sessions.`);
    }
    this.entries.set(session.id, { info: { id: session.id, state: 'idle' }, handlers });
    this.describe(session.id, { state: 'idle', ...session, ...abilitiesOf(handlers) });
  }

  /** Adds handlers to a session. One that is `undefined` is taken away. */
  setHandlers(sessionId: string, handlers: SessionHandlers): void {
    const entry = this.entries.get(sessionId);
    if (!entry) return;
    entry.handlers = { ...entry.handlers, ...handlers };
    this.describe(sessionId, abilitiesOf(entry.handlers));
  }

  async work(sessionId: string, turnId: string): Promise<TurnWork | undefined> {
    return this.recordOf(sessionId)?.work?.(turnId);
  }

  async history(sessionId: string, range: HistoryRange): Promise<HistoryPage | undefined> {
    const entry = this.entries.get(sessionId);
    const page = await this.recordOf(sessionId)?.history?.(range);
    // An empty record of a session that has had turns was deleted, or is not being kept.
    return page?.to === 0 && (!entry || entry.info.turnStartedAt) ? undefined : page;
  }

  describe(sessionId: string, session: Omit<RelaySession, 'id'>): void {
    this.publish(sessionId, {
      type: 'relay/session',
      family: 'state',
      summary: 'Session details',
      session,
    });
  }

  /** Withdraws its requests too. */
  removeSession(sessionId: string): void {
    for (const request of this.requests.list()) {
      if (request.sessionId === sessionId) this.requests.settle(request.id, 'withdrawn');
    }
    const entry = this.entries.get(sessionId);
    if (!entry) return;
    const { work, history } = entry.handlers;
    this.closed.set(sessionId, { info: entry.info, handlers: { work, history } });
    this.entries.delete(sessionId);
    this.announce('A session closed');
  }

  publish(sessionId: string, event: AgentEvent): void {
    const entry = this.entries.get(sessionId);
    if (!entry) return;
    const { time = Date.now() } = event;
    const { info } = entry;
    let change = event.session;
    if (event.usage) change = { ...change, usage: addUsage(info, event.usage) };
    if (entry.handlers.attendedAt && mayAlert(event)) {
      change = { ...change, attendedAt: entry.handlers.attendedAt() ?? 0 };
    }
    const facts = { ...info.facts, ...change?.facts };
    entry.info = { ...summarize(info, time, event.steps), ...change, facts, updatedAt: time };
    const session = change && { ...change, id: sessionId, updatedAt: time };
    this.send({ ...event, summary: oneLine(event.summary), sessionId, session, time });
  }

  setProblem(agent: string, problem: string | undefined): void {
    if (this.problemsByAgent.get(agent) === problem) return;
    if (problem) this.problemsByAgent.set(agent, problem);
    else this.problemsByAgent.delete(agent);
    this.announce(problem ?? `${agent} can be watched again`);
  }

  /** Has every browser read the whole state again. */
  announce(summary: string): void {
    this.send({ type: 'relay/changed', family: 'state', summary, time: Date.now(), recheck: true });
  }

  /** A repeat of an attempt that was not refused gets the first one's result. */
  async command(
    sessionId: string,
    call: CommandCall & { commandId: CommandId },
  ): Promise<Delivery> {
    const run = this.entries.get(sessionId)?.handlers[call.commandId];
    if (!run) return { result: 'refused', message: 'The session is gone, or does not take this.' };
    if (call.commandId === 'message' && !call.text?.trim())
      return { result: 'refused', message: 'The message is empty.' };
    const attempt =
      this.attempts.get(call.attemptId) ??
      run(call.text ?? '').then((): Delivery => ({ result: 'accepted' }), failedDelivery);
    this.attempts.set(call.attemptId, attempt);
    if ((await attempt).result === 'refused') this.attempts.delete(call.attemptId);
    return attempt;
  }

  private recordOf(sessionId: string): RecordHandlers | undefined {
    return (this.entries.get(sessionId) ?? this.closed.get(sessionId))?.handlers;
  }

  private send(event: RelayEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
