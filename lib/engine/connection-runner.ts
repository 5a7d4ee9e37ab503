import type { Cause, Connection } from '@/lib/model/connection';
import type { Delivery } from '@/lib/model/delivery';
import { type ConnectionView, requestKey, type SettledRequest } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import type { SavedTurns, Turn } from '@/lib/model/saved-turns';
import { FOCUS_COMMAND } from '@/lib/model/session';
import type { WorkResult } from '@/lib/model/turn-work';
import { problemOf, ServerError } from '@/lib/stream/server-error';
import {
  type Checkpoints,
  type RequestsCheckpoint,
  type SessionsCheckpoint,
  sessionsCheckpoint,
} from './checkpoints';
import { failureOf } from './commands/order';
import type { Change, EngineDeps } from './deps';
import type { Notice } from './driver';
import { DriverHost, type SavedDriver } from './driver-host';
import { labelLog } from './log-labels';
import { AnswerSender } from './requests/answer-sender';
import { restoreRequests, saveRequests } from './requests/checkpoint';
import type { Entry } from './requests/entry';
import type { ResolvedConnection } from './resolved-connection';
import { ServerState } from './server-state';
import { restoreSessions } from './sessions/checkpoint';
import { TurnMarks } from './turns/turn-marks';
import { Turns, type TurnsReview } from './turns/turns';
import { Views } from './views';

/** A server that is simply not running gives these. */
const ABSENT: ReadonlySet<Cause> = new Set(['unreachable', 'timeout']);
const NOT_RUNNING = 'This server is paused or cannot be used. Check it in Settings.';

export interface RunnerReview extends TurnsReview {
  settled: SettledRequest[];
}

/** One connection, through every edit of its settings but its address. */
export class ConnectionRunner {
  readonly state: ServerState;
  readonly views: Views;
  readonly answers: AnswerSender;
  readonly turns: Turns;
  connection: Connection;
  #label?: string;
  #host?: DriverHost;
  /** All that the running driver depends on. A new name or alert setting needs no restart. */
  #setup?: string;
  #savedDriver?: SavedDriver;
  #isChangeQueued = false;

  constructor(
    resolved: ResolvedConnection,
    private readonly deps: EngineDeps,
    saved: Checkpoints = {},
  ) {
    const { connection, backend } = resolved;
    this.connection = connection;
    // The worker restarts all day. Showing the last status until the first check avoids a flicker.
    const status = saved.requests?.status ?? { state: 'connecting' };
    const targetKeys = backend?.decoder.targetKeys ?? [];
    // Another address may be another server, whose old turns are no news.
    const since = saved.turns?.url === connection.url ? saved.turns.since : undefined;
    this.state = new ServerState(
      connection.id,
      targetKeys,
      status,
      new TurnMarks({ since, marks: saved.turns?.marks ?? [] }),
      (change) => this.#changed(change),
      deps.dismissed,
    );
    this.turns = new Turns(
      {
        state: this.state,
        channel: {
          deliver: (sessionId, call) =>
            this.#write(({ driver }) => driver.command(sessionId, call)),
          findMessage: async (...query) => this.#runningHost().driver.findMessage?.(...query),
        },
        describe: (session) => this.views.turn(session),
        onChange: () => this.#changed('requests'),
        saveNow: deps.saveTurns,
      },
      saved.turns,
    );
    this.views = new Views({
      isSending: (entry) => this.answers.isSending(entry),
      state: this.state,
      names: () => ({ server: this.connection.name, agent: this.#label }),
      host: () => this.#host,
    });
    this.answers = new AnswerSender(
      this.state.requests,
      {
        present: (request) => this.views.present(request),
        check: async (request, sent) => this.#runningHost().checkRequest(request, sent),
        dismiss: (request) => deps.dismissed.add(requestKey(connection.id, request)),
        respond: (request, answer) => this.#write((host) => host.respond(request, answer)),
      },
      { onChange: () => this.#changed('requests'), beforeSending: deps.saveRequests },
    );
    if (saved.requests) restoreRequests(this.state.requests, saved.requests);
    if (saved.sessions) restoreSessions(this.state.sessions, saved.sessions.sessions);
    this.state.rateLimit.notBefore = saved.requests?.notBefore ?? 0;
    this.#savedDriver = saved.sessions;
    this.configure(resolved);
  }

  configure(resolved: ResolvedConnection): void {
    const { connection, backend } = resolved;
    const { paused, options } = connection;
    const isRenamed = connection.name !== this.connection.name;
    this.connection = connection;
    this.#label = backend?.manifest.label;
    labelLog(this.deps.log, connection, isRenamed ? [...this.state.sessions.all.values()] : []);
    const setup = JSON.stringify([paused, options, resolved.problem ?? resolved.secret]);
    if (setup === this.#setup) return;
    this.#setup = setup;
    this.stop();
    const { status } = this.state;
    if (paused) {
      status.set({ state: 'paused' });
      return;
    }
    if (resolved.problem) {
      status.set({ state: 'offline', problem: resolved.problem });
      return;
    }
    if (status.current.state === 'paused') status.set({ state: 'connecting' });
    try {
      const access = { connection, secret: resolved.secret };
      this.#host = new DriverHost(
        resolved.backend,
        access,
        this.state,
        this.deps,
        () => this.turns.waiting.justEnded(Date.now()),
        this.#savedDriver,
      );
    } catch (error) {
      status.set({ state: 'offline', problem: problemOf(error) });
    }
  }

  stop(): void {
    // Other options can make other cards of the same events, so every read runs again.
    if (this.#host) this.#savedDriver = { checkpoint: this.#saveDriver().checkpoint };
    this.#host?.stop();
    this.#host = undefined;
    this.state.status.set(this.state.status.current);
    this.views.invalidate();
  }

  get notices(): Notice[] | undefined {
    return this.#host?.notices;
  }

  refresh(): void {
    this.#host?.refresh();
  }

  watch(sessionIds: string[]): void {
    const before = this.state.watched;
    this.state.watched = sessionIds;
    const added = sessionIds.filter((id) => !before.includes(id));
    if (added.length > 0 || sessionIds.length < before.length) this.#host?.onWatched(added);
  }

  /** A paused connection keeps its requests, to check them when it resumes, but counts none. */
  entries(): Entry[] {
    return this.connection.paused ? [] : this.state.visible();
  }

  /** Whether an agent is at work on a server that we can see. A waiting one is not. */
  isBusy(): boolean {
    const states = [...this.state.sessions.activeStates().values()];
    return (
      this.state.status.current.state === 'online' && states.some((state) => state !== 'waiting')
    );
  }

  view(): ConnectionView {
    const { id, kind, name, url } = this.connection;
    const status = this.state.status.current;
    const alarming =
      'problem' in status &&
      (!ABSENT.has(status.problem.cause) || this.state.sessions.activeStates().size > 0);
    return { id, kind, name, url, status, alarming, setup: this.#host?.setup };
  }

  async goToTerminal(sessionId: string): Promise<SendResult> {
    const owner = this.state.sessions
      .lineage(sessionId)
      .findLast(({ info }) => info?.terminal?.canFocus);
    if (!owner) return { status: 'failed', message: 'Its terminal is not known any more.' };
    const call = { commandId: FOCUS_COMMAND, attemptId: crypto.randomUUID() };
    const delivery = await this.#write(({ driver }) => driver.command(owner.id, call));
    if (delivery.result !== 'accepted') return { status: 'failed', message: failureOf(delivery) };
    return { status: 'done', message: delivery.message ?? 'Its terminal is in front.' };
  }

  async readWork({ sessionId, lastTurn, startedAt, endedAt }: Turn): Promise<WorkResult> {
    try {
      const work = await this.#runningHost().driver.work?.({
        sessionId,
        lastTurn,
        startedAt,
        endedAt,
      });
      return work ? { work } : { error: 'This agent keeps no record of what a turn changed.' };
    } catch (error) {
      return { error: problemOf(error).message };
    }
  }

  reportPresence(): void {
    this.#host?.reportPresence();
  }

  /** Catches up on all that is not urgent. */
  review(): RunnerReview {
    const { requests, sessions } = this.state;
    const now = Date.now();
    // A request may have become a duplicate, or have ceased to be one.
    sessions.onRequestsChanged();
    const turns = this.turns.conclude(now);
    const changed = sessions.takeChanged();
    this.views.invalidate(changed);
    this.turns.refresh(changed, this.#host?.hearing, now);
    labelLog(this.deps.log, this.connection, changed);
    for (const entry of [...requests.all(), ...requests.closed.unrecorded])
      entry.source = this.views.source(entry.request.sessionId) ?? entry.source;
    this.answers.explainClosed();
    const settled = requests.closed
      .takeFinal((sessionId) => this.answers.isAnswering(sessionId))
      .flatMap((entry) => (entry.isDuplicate ? [] : this.views.settled(entry)));
    const times = [...this.turns.waiting.dueTimes(), ...requests.closed.recordTimes().values()];
    return {
      settled,
      ended: turns.map((turn) => this.turns.view(turn)),
      ...this.turns.takeOutcomes(),
      nextAt: Math.min(...times.filter((at) => at > now)),
    };
  }

  saveRequests(budget: number): RequestsCheckpoint {
    const { requests, status, rateLimit } = this.state;
    return {
      ...saveRequests(requests, budget),
      status: status.current,
      notBefore: rateLimit.notBefore,
    };
  }

  saveSessions(budget: number): SessionsCheckpoint {
    return sessionsCheckpoint(this.state.sessions, this.#saveDriver(), budget);
  }

  saveTurns(): SavedTurns {
    return { url: this.connection.url, ...this.turns.save() };
  }

  #saveDriver(): SavedDriver {
    const { reads, checkpoint } = this.#host?.save() ?? this.#savedDriver ?? {};
    return { reads, checkpoint };
  }

  #runningHost(): DriverHost {
    if (!this.#host) throw new ServerError('misconfigured', NOT_RUNNING);
    return this.#host;
  }

  async #write(write: (host: DriverHost) => Promise<Delivery>): Promise<Delivery> {
    const host = this.#host;
    if (!host) return { result: 'not-sent', message: NOT_RUNNING };
    const { count } = host.poster;
    try {
      return await write(host);
    } catch (error) {
      const result = host.poster.count === count ? 'not-sent' : 'unknown';
      return { result, message: problemOf(error).message };
    } finally {
      host.recheck();
    }
  }

  #changed(change: Change): void {
    if (change === 'sessions') {
      this.deps.onChange(change);
      return;
    }
    if (this.#isChangeQueued) return;
    // A microtask, so that all the requests in one network chunk make one change.
    this.#isChangeQueued = true;
    queueMicrotask(() => {
      this.#isChangeQueued = false;
      this.deps.onChange(change);
    });
  }
}
