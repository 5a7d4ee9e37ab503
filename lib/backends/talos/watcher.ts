import type { Host, Watcher } from '@/lib/model/backend';
import type { ConnectionStatus } from '@/lib/model/connection';
import type { AgentRequest, Answer, SendResult } from '@/lib/model/request';
import type { CommandCall, Session } from '@/lib/model/session';
import { type Poller, poll } from '@/lib/stream/poller';
import { problemOf } from '@/lib/stream/server-error';
import { sendAnswer } from './answers';
import { awaited, isRunning, type Row, TalosApi } from './api';
import { REDIRECT } from './cards/approval';
import { sendCommand } from './commands';
import { absorbQueue, type Digest } from './digest';
import type { Kind } from './events/event';
import { History } from './history';
import { Inquiries } from './inquiries';
import { type Post, poster } from './post';
import { sessionView } from './session-view';
import { StreamPlan } from './stream-plan';
import { TrackedSession } from './tracked-session';
import { Workflows } from './workflows';

const POLL_MS = { running: 500, idle: 1_000 };
/** Polling takes at most a fifth of the time of a server whose list is slow to build. */
const SLOW_LIST_FACTOR = 5;
/** Short, because signing in again happens in TALOS and nothing tells us. */
const MAX_BACKOFF_MS = 4_000;

interface Memory {
  digests: [sessionId: string, digest: Digest][];
  runCursors: [runId: string, cursor: string][];
  vouches: boolean;
}

/** The list is the truth, and a few streams make it fast. */
export class TalosWatcher implements Watcher {
  readonly #api: TalosApi;
  readonly #post: Post;
  readonly #history: History;
  readonly #inquiries: Inquiries;
  readonly #workflows: Workflows;
  readonly #streams: StreamPlan;
  readonly #poller: Poller;
  #sessions = new Map<string, TrackedSession>();
  #status: ConnectionStatus = { state: 'connecting' };
  #listed = false;
  #inspected: string[] = [];
  #intervalMs = POLL_MS.idle;
  #vouches: boolean;
  #clock = 0;
  /** Orders our own doings, which the wall clock is too coarse for. */
  readonly #moment = (): number => (this.#clock += 2);

  constructor(private readonly host: Host) {
    const memory = host.memory as Memory | undefined;
    this.#vouches = memory?.vouches ?? false;
    const digests = new Map(memory?.digests);
    for (const sessionId of new Set([...digests.keys(), ...host.known.map((r) => r.sessionId)])) {
      const known = host.known.filter((request) => request.sessionId === sessionId);
      const digest = digests.get(sessionId) ?? { seq: 0 };
      this.#sessions.set(sessionId, new TrackedSession({ sessionId }, digest, this.#moment, known));
    }

    this.#api = new TalosApi(host, host.signal);
    this.#post = poster(host, this.#api);
    this.#history = new History(host, this.#api, {
      onVouching: () => {
        this.#vouches = true;
      },
      onCaughtUp: () => this.#assignStreams(),
      onListOutdated: () => this.#hurry(),
    });
    this.#inquiries = new Inquiries(host, this.#api, this.#moment, (session) =>
      this.#replay(session),
    );
    this.#workflows = new Workflows(host, this.#api, new Map(memory?.runCursors));
    this.#streams = new StreamPlan(this.#history, this.#workflows, host.signal);
    this.#poller = poll({
      check: () => this.#check(),
      intervalMs: () => this.#intervalMs,
      isDormant: host.isDormant,
      maxBackoffMs: MAX_BACKOFF_MS,
      onError: (error) => this.#loseSight(error),
      signal: host.signal,
    });
  }

  status(): ConnectionStatus {
    return this.#status;
  }

  requests(): AgentRequest[] {
    return [...this.#sessions.values()].flatMap((session) =>
      session.ledger.requests().map((request) => this.#offer(request, session)),
    );
  }

  sessions(): Session[] {
    if (!this.#listed) return [];
    const watchOnly = Boolean(this.host.connection.options.watchOnly);
    return [...this.#sessions.values()].map((session) => ({
      ...sessionView(session, this.#api, watchOnly),
      workflowRuns: this.#workflows.of(session.id),
    }));
  }

  memory(): Memory {
    const read = [...this.#sessions.values()].filter(({ digest }) => digest.seq > 0);
    return {
      digests: read.map(({ id, digest }) => [id, digest]),
      runCursors: [...this.#workflows.cursors],
      vouches: this.#vouches,
    };
  }

  async answer(request: AgentRequest, answer: Answer): Promise<SendResult> {
    const { sessionId, id } = request;
    const kind = request.kind as Kind;
    const outcome = await sendAnswer(this.#post, request, answer, () =>
      this.#inquiries.stillWaits(sessionId, kind, id),
    );
    const session = this.#sessions.get(sessionId);
    if (outcome.status !== 'failed') session?.ledger.settle(kind, id);
    // Whatever came of it, what is behind the flag has to be read again.
    session?.inquiries.delete(kind);
    this.host.changed('requests');
    this.#poller.recheck();
    return outcome;
  }

  async command(sessionId: string, call: CommandCall): Promise<SendResult> {
    const outcome = await sendCommand(this.#post, sessionId, call);
    const session = this.#sessions.get(sessionId);
    if (session && outcome.status === 'done' && call.commandId === 'stop')
      session.digest.stopped = true;
    if (session) void this.#readQueue(session);
    this.#poller.recheck();
    return outcome;
  }

  inspect(sessionIds: string[]): void {
    const added = sessionIds.filter((id) => !this.#inspected.includes(id));
    this.#inspected = sessionIds;
    for (const id of added) void this.#fillLog(id);
    this.#assignStreams();
  }

  refresh(): void {
    this.#poller.refresh();
  }

  mayReopen(request: AgentRequest): boolean {
    return (
      !this.#listed || (this.#sessions.get(request.sessionId)?.ledger.mayReopen(request) ?? false)
    );
  }

  async #check(): Promise<void> {
    const askedAt = this.#moment();
    const startedAt = Date.now();
    const { rows, at } = await this.#api.list();
    const busy = rows.some((row) => isRunning(row) || awaited(row).length > 0);
    this.#intervalMs = Math.max(
      busy ? POLL_MS.running : POLL_MS.idle,
      (Date.now() - startedAt) * SLOW_LIST_FACTOR,
    );

    const before = this.#sessions;
    const isFirst = !this.#listed;
    let changed = this.#status.state !== 'online';
    this.#status = { state: 'online' };
    this.#listed = true;
    this.#sessions = new Map(
      rows.map((row) => [row.sessionId, this.#track(row, before.get(row.sessionId))]),
    );
    for (const [id, { ledger }] of before)
      changed ||= !this.#sessions.has(id) && ledger.requests().length > 0;
    for (const session of this.#sessions.values()) {
      if (this.#inquiries.reconcile(session, { askedAt, at })) changed = true;
    }
    this.host.changed(changed ? 'requests' : 'sessions');
    if (isFirst) for (const id of this.#inspected) void this.#fillLog(id);
    this.#assignStreams();
    if (!this.host.isDormant()) void this.#workflows.review(rows, this.#inspected);
  }

  #track(row: Row, known: TrackedSession | undefined): TrackedSession {
    if (!known) return new TrackedSession(row, { seq: 0 }, this.#moment, []);
    const moved =
      row.conclusa !== known.row.conclusa ||
      row.ultimaRispostaAlle !== known.row.ultimaRispostaAlle;
    if (moved && isRunning(known.row) && row.ultimoEsito === 'errore' && 'conclusa' in known.row) {
      known.erroredAt = Date.now();
      // Only its events tell what went wrong, or that it was merely stopped.
      if (!known.live && row.motivoChiusura !== 'fermata') void this.#history.export(known);
    }
    known.row = row;
    if (known.live) known.digest.saidAt = row.ultimaRispostaAlle;
    else if (moved && known.digest.queue?.length) void this.#readQueue(known);
    return known;
  }

  #loseSight(error: unknown): void {
    const problem = problemOf(error);
    const blip = this.#status.state === 'online' && problem.cause !== 'signed-out';
    this.#status = { state: blip ? 'reconnecting' : 'offline', problem };
    this.host.changed('requests');
    this.#assignStreams();
  }

  /** Outside the fast pace, news from a stream should not wait for the next poll. */
  #hurry(): void {
    if (this.#intervalMs === POLL_MS.idle) this.#poller.refresh();
  }

  #assignStreams(): void {
    if (this.host.connection.options.pollOnly || !this.#listed) return;
    // While the list fails, its retries are all that the server has to bear.
    if (this.#status.state === 'offline') this.#streams.closeAll();
    else this.#streams.assign([...this.#sessions.values()], this.#inspected);
  }

  #replay(session: TrackedSession): void {
    if (this.host.connection.options.pollOnly) return void this.#history.export(session);
    this.#streams.restart(session);
    this.#assignStreams();
  }

  async #fillLog(sessionId: string): Promise<void> {
    const session = this.#listed ? this.#sessions.get(sessionId) : undefined;
    if (!session) return;
    const lacking = session.digest.seq > (await this.host.loggedUpTo(sessionId));
    if (lacking || this.host.connection.options.pollOnly) this.#replay(session);
  }

  /** A stream tells of every change to the queue. Without one, it has to be asked for. */
  async #readQueue(session: TrackedSession): Promise<void> {
    const queue = await this.#api.read('sessions', session.id, 'queue').catch(() => undefined);
    if (!queue) return;
    absorbQueue(session.digest, queue);
    this.host.changed('sessions');
  }

  /** The request as it may be answered now, given the connection and the rest of its session. */
  #offer(request: AgentRequest, { ledger, digest }: TrackedSession): AgentRequest {
    if (this.host.connection.options.watchOnly) {
      return {
        ...request,
        choices: [],
        unanswerable: 'This connection is set to watch only. Answer in TALOS.',
      };
    }
    if (request.kind !== 'approval') return request;
    const alsoSettles = ledger.requests().flatMap(({ id }) => (id === request.id ? [] : [id]));
    return {
      ...request,
      needsCard: this.#vouches && digest.vouchedFor !== request.id,
      choices: request.choices.map((choice) =>
        choice.id === REDIRECT.id ? { ...choice, alsoSettles } : choice,
      ),
    };
  }
}
