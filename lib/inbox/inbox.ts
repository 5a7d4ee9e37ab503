import { dangersOf } from '@/lib/cards/shell/dangers';
import {
  ConnectionRunner,
  type RequestsCheckpoint,
  type SessionsCheckpoint,
} from '@/lib/engine/connection-runner';
import type { EngineDeps } from '@/lib/engine/deps';
import type { Notice } from '@/lib/engine/driver';
import { GONE } from '@/lib/engine/requests/answer-sender';
import type { ResolvedConnection } from '@/lib/engine/resolved-connection';
import type { TrackedSession } from '@/lib/engine/sessions/tracked-session';
import type { Connection } from '@/lib/model/connection';
import {
  type ConnectionView,
  type EndedTurn,
  type SessionView,
  type SettledRequest,
  sessionKey,
  type WaitingRequest,
} from '@/lib/model/inbox';
import type { AgentRequest, Answer, SendResult } from '@/lib/model/request';
import type { CommandCall, SessionRef } from '@/lib/model/session';
import type { WorkResult } from '@/lib/model/turn-work';
import { markDuplicates } from './duplicates';
import { checkSeen, type SeenRequest, seenRequests } from './last-seen';

/** `storage.session` holds 10 MB, and counts some characters twice. This is for each checkpoint. */
const CHECKPOINT_CHARACTERS = 1_500_000;

const REMOVED: SendResult = { status: 'failed', message: 'This server was removed.' };
const TURN_GONE = { status: 'gone', message: 'This turn no longer waits.' } as const;

/** Each is keyed by `serverKey`, so that nothing carries over when an address is edited. */
export interface SavedInbox {
  requests: Record<string, RequestsCheckpoint>;
  sessions: Record<string, SessionsCheckpoint>;
  /** Outlives the browser. */
  seen: Record<string, SeenRequest[]>;
}

function serverKey({ id, kind, url }: Connection): string {
  return JSON.stringify([id, kind, url]);
}

/** Runs the connections, and merges what they report. */
export class Inbox {
  #runners = new Map<string, ConnectionRunner>();
  /** Removed or re-addressed while an answer was on its way, and kept until History has it. */
  readonly #retired = new Set<ConnectionRunner>();
  readonly #unchecked = new WeakMap<ConnectionRunner, SeenRequest[]>();
  readonly #dangers = new WeakMap<AgentRequest['details'], string[]>();
  #watched: SessionRef[] = [];

  constructor(
    private readonly deps: EngineDeps,
    private restored: Partial<SavedInbox>,
  ) {}

  get #all(): ConnectionRunner[] {
    return [...this.#runners.values()];
  }

  configure(connections: ResolvedConnection[]): void {
    const before = this.#runners;
    this.#runners = new Map();
    for (const resolved of connections) {
      const key = serverKey(resolved.connection);
      const known = before.get(key);
      before.delete(key);
      known?.configure(resolved);
      this.#runners.set(key, known ?? this.#start(key, resolved));
    }
    for (const runner of before.values()) {
      runner.stop();
      if (runner.answers.isAnswering()) this.#retired.add(runner);
    }
    this.restored = {};
    this.watch(this.#watched);
    this.deps.onChange('requests');
  }

  count(): number {
    markDuplicates(this.#all);
    return this.#all.reduce((sum, runner) => sum + runner.entries().length, 0);
  }

  /** How many requests have ended and are yet to go to History. */
  countUnrecorded(): number {
    return this.#all.reduce((sum, { state }) => sum + state.requests.closed.unrecorded.size, 0);
  }

  isBusy(): boolean {
    return this.#all.some((runner) => runner.isBusy());
  }

  connections(): ConnectionView[] {
    return this.#all.map((runner) => runner.view());
  }

  notices(): { connection: Connection; notices?: Notice[] }[] {
    return this.#all;
  }

  /** Oldest first. */
  waiting(): WaitingRequest[] {
    return this.#all
      .flatMap((runner) =>
        runner.entries().map((entry) => this.#withDangers(runner.views.waiting(entry))),
      )
      .sort((a, b) => a.since - b.since);
  }

  /** Oldest first. */
  turns(): EndedTurn[] {
    return this.#all
      .filter(({ connection }) => !connection.paused)
      .flatMap(({ state, views }) =>
        [...state.endings.awaiting].flatMap((session) => views.turn(session) ?? []),
      )
      .sort((a, b) => a.endedAt - b.endedAt);
  }

  sessions(): SessionView[] {
    return this.#sessionViews(({ state }) => state.sessions.all.values());
  }

  activeSessions(): SessionView[] {
    return this.#sessionViews(({ state }) => state.sessions.recent);
  }

  /** The keys of a session and of its ancestors. */
  lineage({ connectionId, sessionId }: SessionRef): string[] {
    const chain = this.#runnerOf(connectionId)?.state.sessions.lineage(sessionId) ?? [];
    return [sessionId, ...chain.map(({ id }) => id)].map((id) =>
      sessionKey({ connectionId, sessionId: id }),
    );
  }

  /** Catches up on all that is not urgent. `nextAt` is when to do so again if nothing changes. */
  review(): { settled: SettledRequest[]; ended: EndedTurn[]; nextAt: number } {
    const reviews = [...this.#all, ...this.#retired].map((runner) => {
      const { settled, ended, nextAt } = runner.review();
      const seen = checkSeen(runner, this.#unchecked.get(runner) ?? []);
      this.#unchecked.set(runner, seen.unchecked);
      if (!runner.answers.isAnswering() && nextAt === Infinity) this.#retired.delete(runner);
      const turns = ended.flatMap((session) => runner.views.turn(session) ?? []);
      const marked = settled.map(({ waiting, ...rest }) => ({
        ...rest,
        waiting: waiting && this.#withDangers(waiting),
      }));
      return { settled: [...seen.settled, ...marked], turns, nextAt };
    });
    return {
      settled: reviews.flatMap(({ settled }) => settled),
      ended: reviews.flatMap(({ turns }) => turns),
      nextAt: Math.min(...reviews.map(({ nextAt }) => nextAt)),
    };
  }

  async answer(key: string, answer: Answer): Promise<SendResult> {
    // An edited address may lead to the same server, where the first answer is still on its way.
    const isSending = ({ state }: ConnectionRunner): boolean =>
      state.requests.all().some((entry) => entry.key === key && entry.sending);
    for (const runner of [...[...this.#retired].filter(isSending), ...this.#all]) {
      const result = runner.answers.answer(key, answer);
      if (result) return result;
    }
    return GONE;
  }

  async command({ connectionId, sessionId }: SessionRef, call: CommandCall): Promise<SendResult> {
    return this.#runnerOf(connectionId)?.commands.send(sessionId, call) ?? REMOVED;
  }

  async reply(key: string, text: string): Promise<SendResult> {
    const [runner, session] = this.#turn(key) ?? [];
    return runner && session ? runner.reply(session, text) : TURN_GONE;
  }

  async readWork(key: string): Promise<WorkResult> {
    const [runner, session] = this.#turn(key) ?? [];
    return runner && session ? runner.readWork(session) : { error: TURN_GONE.message };
  }

  async goToTerminal({ connectionId, sessionId }: SessionRef): Promise<SendResult> {
    return this.#runnerOf(connectionId)?.goToTerminal(sessionId) ?? REMOVED;
  }

  reportPresence(): void {
    for (const runner of this.#all) runner.reportPresence();
  }

  /** Takes session keys. */
  markRead(keys: string[]): void {
    for (const [{ state }, session] of this.#endedAmong(keys)) {
      session.unread = false;
      state.sessions.touch(session);
    }
  }

  dismissTurn(key: string): void {
    const [runner, session] = this.#turn(key) ?? [];
    if (session) runner?.state.endings.dismiss(session);
    this.deps.onChange('requests');
  }

  watch(sessions: SessionRef[]): void {
    this.#watched = sessions;
    for (const runner of this.#all) {
      const own = sessions.filter(({ connectionId }) => connectionId === runner.connection.id);
      runner.watch([...new Set(own.map(({ sessionId }) => sessionId))]);
    }
  }

  refresh(): void {
    for (const runner of this.#all) runner.refresh();
  }

  saveRequests(): SavedInbox['requests'] {
    return this.#byServer((runner) =>
      runner.saveRequests(CHECKPOINT_CHARACTERS / this.#runners.size),
    );
  }

  saveSessions(): SavedInbox['sessions'] {
    return this.#byServer((runner) =>
      runner.saveSessions(CHECKPOINT_CHARACTERS / this.#runners.size),
    );
  }

  saveSeen(): SavedInbox['seen'] {
    return this.#byServer((runner) => [
      ...(this.#unchecked.get(runner) ?? []),
      ...seenRequests(runner),
    ]);
  }

  #start(key: string, resolved: ResolvedConnection): ConnectionRunner {
    const { requests, sessions, seen } = this.restored;
    const runner = new ConnectionRunner(resolved, this.deps, {
      requests: requests?.[key],
      sessions: sessions?.[key],
    });
    // With a checkpoint, only the worker has restarted, and it knows its requests in full.
    const unchecked =
      seen?.[key]?.filter(({ isUnchecked }) => isUnchecked || !requests?.[key]) ?? [];
    this.#unchecked.set(
      runner,
      unchecked.map((request) => ({ ...request, isUnchecked: true })),
    );
    return runner;
  }

  #withDangers(waiting: WaitingRequest): WaitingRequest {
    const { request } = waiting;
    const dangers = this.#dangers.get(request.details) ?? dangersOf(request);
    this.#dangers.set(request.details, dangers);
    return dangers.length > 0 ? { ...waiting, dangers } : waiting;
  }

  #sessionViews(pick: (runner: ConnectionRunner) => Iterable<TrackedSession>): SessionView[] {
    return this.#all.flatMap((runner) => {
      const { id: connectionId, paused } = runner.connection;
      return [...(paused ? [] : pick(runner))].flatMap((tracked) => {
        const session = runner.views.session(tracked);
        const key = sessionKey({ connectionId, sessionId: tracked.id });
        const order = runner.commands.latest(tracked.id);
        const lastCommand = order && { commandId: order.commandId, result: order.result };
        const unread = tracked.unread ?? false;
        return session ? { key, connectionId, session, unread, lastCommand } : [];
      });
    });
  }

  #turn(key: string): [ConnectionRunner, TrackedSession] | undefined {
    for (const runner of this.#all)
      for (const session of runner.state.endings.awaiting)
        if (runner.views.turn(session)?.key === key) return [runner, session];
    return undefined;
  }

  *#endedAmong(keys: string[]): Generator<[ConnectionRunner, TrackedSession]> {
    for (const runner of this.#all) {
      for (const session of runner.state.endings.awaiting) {
        const key = sessionKey({ connectionId: runner.connection.id, sessionId: session.id });
        if (keys.includes(key)) yield [runner, session];
      }
    }
  }

  #byServer<Value>(read: (runner: ConnectionRunner) => Value): Record<string, Value> {
    return Object.fromEntries([...this.#runners].map(([key, runner]) => [key, read(runner)]));
  }

  #runnerOf(connectionId: string): ConnectionRunner | undefined {
    return this.#all.find(({ connection }) => connection.id === connectionId);
  }
}
