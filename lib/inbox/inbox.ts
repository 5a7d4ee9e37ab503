import { resultOf } from '@/lib/engine/commands/order';
import { ConnectionRunner, type RunnerReview } from '@/lib/engine/connection-runner';
import type { Change, EngineDeps } from '@/lib/engine/deps';
import type { Notice } from '@/lib/engine/driver';
import { GONE } from '@/lib/engine/requests/answer-sender';
import type { ResolvedConnection } from '@/lib/engine/resolved-connection';
import type { TrackedSession } from '@/lib/engine/sessions/tracked-session';
import type { Connection } from '@/lib/model/connection';
import {
  type ConnectionView,
  type EndedTurn,
  type SessionView,
  sessionKey,
  type WaitingRequest,
} from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import type { Turn } from '@/lib/model/saved-turns';
import type { CommandCall, SessionRef } from '@/lib/model/session';
import type { WorkResult } from '@/lib/model/turn-work';
import { withDangers } from './dangers';
import { markDuplicates } from './duplicates';
import { checkSeen, type SeenRequest, seenRequests } from './last-seen';
import { type SavedInbox, serverKey } from './saved-inbox';

/** `storage.session` holds 10 MB, and counts some characters twice. This is for each checkpoint. */
const CHECKPOINT_CHARACTERS = 1_500_000;

const REMOVED: SendResult = { status: 'failed', message: 'This server was removed.' };
const TURN_GONE = { status: 'gone', message: 'This turn no longer waits.' } as const;

/** Runs the connections, and merges what they report. */
export class Inbox {
  #runners = new Map<string, ConnectionRunner>();
  /** Removed or re-addressed while an answer was on its way, and kept until History has it. */
  readonly #retired = new Set<ConnectionRunner>();
  readonly #unchecked = new WeakMap<ConnectionRunner, SeenRequest[]>();
  #watched: SessionRef[] = [];
  #hasUnsavedRemoval = false;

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
      this.#runners.set(key, known ?? this.#start(key, resolved, before));
    }
    for (const runner of before.values()) {
      runner.stop();
      if (runner.answers.isAnswering()) this.#retired.add(runner);
    }
    this.restored = {};
    this.watch(this.#watched);
    this.#hasUnsavedRemoval ||= before.size > 0;
    this.#onChange('requests');
  }

  count(): number {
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
        runner.entries().map((entry) => withDangers(runner.views.waiting(entry))),
      )
      .sort((a, b) => a.since - b.since);
  }

  /** Oldest first. */
  turns(): EndedTurn[] {
    return this.#all
      .filter(({ connection }) => !connection.paused)
      .flatMap(({ turns }) => turns.waiting.visible().map((turn) => turns.view(turn)))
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
  review(): RunnerReview {
    const reviews = [...this.#all, ...this.#retired].map((runner) => {
      const { settled, nextAt, ...turns } = runner.review();
      const seen = checkSeen(runner, this.#unchecked.get(runner) ?? []);
      this.#unchecked.set(runner, seen.unchecked);
      if (!runner.answers.isAnswering() && nextAt === Infinity) this.#retired.delete(runner);
      const marked = settled.map(({ waiting, ...rest }) => ({
        ...rest,
        waiting: waiting && withDangers(waiting),
      }));
      return { settled: [...seen.settled, ...marked], nextAt, ...turns };
    });
    return {
      settled: reviews.flatMap(({ settled }) => settled),
      // A runner that was replaced has handed its turns on.
      ended: reviews.slice(0, this.#runners.size).flatMap(({ ended }) => ended),
      drafts: reviews.flatMap(({ drafts }) => drafts),
      lost: reviews.flatMap(({ lost }) => lost),
      nextAt: Math.min(...reviews.map(({ nextAt }) => nextAt)),
    };
  }

  async answer(key: string, answer: Answer): Promise<SendResult> {
    // An edited address may lead to the same server, where the first answer is still on its way.
    const isSending = ({ state, answers }: ConnectionRunner): boolean =>
      state.requests.all().some((entry) => entry.key === key && answers.isSending(entry));
    for (const runner of [...[...this.#retired].filter(isSending), ...this.#all]) {
      const result = runner.answers.answer(key, answer);
      if (result) return result;
    }
    return GONE;
  }

  async command({ connectionId, sessionId }: SessionRef, call: CommandCall): Promise<SendResult> {
    return this.#runnerOf(connectionId)?.turns.commands.send(sessionId, call) ?? REMOVED;
  }

  async reply(key: string, text: string): Promise<SendResult> {
    const [runner, turn] = this.#turn(key) ?? [];
    return runner && turn ? runner.turns.reply(turn, text) : TURN_GONE;
  }

  async readWork(key: string): Promise<WorkResult> {
    const [runner, turn] = this.#turn(key) ?? [];
    return runner && turn ? runner.readWork(turn) : { error: TURN_GONE.message };
  }

  async goToTerminal({ connectionId, sessionId }: SessionRef): Promise<SendResult> {
    return this.#runnerOf(connectionId)?.goToTerminal(sessionId) ?? REMOVED;
  }

  reportPresence(): void {
    for (const runner of this.#all) runner.reportPresence();
  }

  /** Takes session keys. */
  markRead(keys: string[]): void {
    for (const { connection, turns } of this.#all)
      for (const turn of turns.waiting.visible())
        if (keys.includes(sessionKey({ ...turn, connectionId: connection.id })))
          turns.waiting.markRead(turn);
  }

  dismissTurn(key: string): void {
    const [runner, turn] = this.#turn(key) ?? [];
    runner?.turns.waiting.close(turn);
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

  /** Returns the turns of every connection, if any have changed since the last call. */
  takeUnsavedTurns(): SavedInbox['turns'] | undefined {
    const runners = this.#all;
    if (!this.#hasUnsavedRemoval && !runners.some(({ turns }) => turns.isUnsaved)) return undefined;
    this.#hasUnsavedRemoval = false;
    for (const { turns } of runners) turns.isUnsaved = false;
    return Object.fromEntries(runners.map((runner) => [runner.connection.id, runner.saveTurns()]));
  }

  #onChange(change: Change): void {
    if (change === 'requests') markDuplicates(this.#all);
    this.deps.onChange(change);
  }

  #start(
    key: string,
    resolved: ResolvedConnection,
    replaced: Map<string, ConnectionRunner>,
  ): ConnectionRunner {
    const { requests, sessions, seen, turns } = this.restored;
    const { id } = resolved.connection;
    const moved = [...replaced.values()].find(({ connection }) => connection.id === id);
    const deps = { ...this.deps, onChange: (change: Change) => this.#onChange(change) };
    const runner = new ConnectionRunner(resolved, deps, {
      requests: requests?.[key],
      sessions: sessions?.[key],
      turns: moved?.saveTurns() ?? new Map(Object.entries(turns ?? {})).get(id),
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

  #sessionViews(pick: (runner: ConnectionRunner) => Iterable<TrackedSession>): SessionView[] {
    return this.#all.flatMap((runner) => {
      const { id: connectionId, paused } = runner.connection;
      return [...(paused ? [] : pick(runner))].flatMap((tracked) => {
        const session = runner.views.session(tracked);
        const key = sessionKey({ connectionId, sessionId: tracked.id });
        const order = runner.turns.commands.latest(tracked.id);
        const lastCommand = order && { commandId: order.call.commandId, result: resultOf(order) };
        const unread = runner.turns.waiting.isUnread(tracked.id);
        return session ? { key, connectionId, session, unread, lastCommand } : [];
      });
    });
  }

  #turn(key: string): [ConnectionRunner, Turn] | undefined {
    for (const runner of this.#all) {
      const turn = runner.turns.waiting.visible().find((each) => each.key === key);
      if (turn) return [runner, turn];
    }
    return undefined;
  }

  #byServer<Value>(read: (runner: ConnectionRunner) => Value): Record<string, Value> {
    return Object.fromEntries([...this.#runners].map(([key, runner]) => [key, read(runner)]));
  }

  #runnerOf(connectionId: string): ConnectionRunner | undefined {
    return this.#all.find(({ connection }) => connection.id === connectionId);
  }
}
