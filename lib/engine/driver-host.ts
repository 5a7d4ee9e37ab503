import type { Step } from '@/lib/model/decoder';
import type { Delivery } from '@/lib/model/delivery';
import { type LoggedEvent, SERVER_EVENTS } from '@/lib/model/logged-event';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { type Poller, poll } from '@/lib/stream/poller';
import { problemOf } from '@/lib/stream/server-error';
import type { EngineDeps } from './deps';
import type { Access, Backend, Driver, Notice, Read, Snapshot, Update } from './driver';
import { driverContext } from './driver-context';
import { EventReader } from './event-reader';
import type { Hearing } from './health';
import { Health } from './health';
import { HistoryReads } from './history-reads';
import type { ServerState } from './server-state';
import { Poster } from './transport/post';
import { type QueuedRead, ReadQueue, type SavedReads } from './transport/read-queue';
import { STREAMS_PER_ORIGIN } from './transport/stream-pool';
import { type Stream, Streams } from './transport/streams';

export interface SavedDriver {
  reads?: SavedReads;
  checkpoint?: unknown;
}

/** Runs one driver: its checks, reads and streams. An edit of the settings replaces it. */
export class DriverHost {
  readonly driver: Driver;
  readonly streams: Streams;
  readonly poster: Poster;
  /** Undefined until the first check. */
  notices?: Notice[];
  setup?: Snapshot['setup'];
  readonly #controller = new AbortController();
  readonly #reads: ReadQueue;
  readonly #events: EventReader;
  readonly #history: HistoryReads;
  readonly #poller: Poller;
  readonly #health: Health;
  #presence: Promise<unknown> = Promise.resolve();

  constructor(
    backend: Backend,
    access: Omit<Access, 'fetch'>,
    private readonly state: ServerState,
    private readonly deps: EngineDeps,
    /** Names the sessions to catch up on once the server has been read. */
    private readonly unread: () => string[],
    saved: SavedDriver = {},
  ) {
    const { signal } = this.#controller;
    const { sessions, requests, clock } = state;
    this.streams = new Streams({
      pool: deps.pool,
      clock,
      cursor: (sessionId) => sessions.cursorOf(sessionId),
      onOpen: (stream, isReconnect) => this.#guard(() => this.#onOpen(stream, isReconnect)),
      onFrame: (stream, frame) => this.#events.fromStream(stream, frame),
      onClose: (stream, dropped) => this.#onClose(stream, dropped),
    });
    this.#events = new EventReader({
      decoder: backend.decoder,
      sessions,
      requests,
      log: (sessionId, event, steps) => this.#log(sessionId, event, steps),
      onEvent: (event, context) => this.#apply(this.driver.onEvent?.(event, context)),
      onLive: (stream) => this.#onLive(stream),
      onMissed: (sessionId) => this.#history.onMissed(sessionId),
      onFault: (error) => this.#onFault(error),
    });
    this.poster = new Poster(deps.postFromTab, (sessionId, event) => this.#log(sessionId, event));
    this.driver = backend.connect(
      driverContext(state, deps, {
        ...{ ...access, signal, checkpoint: saved.checkpoint, streams: this.streams },
        replay: (sessionId, frames) =>
          void (signal.aborted || this.#events.fromHistory(sessionId, frames)),
        post: (post) => this.poster.post(post),
      }),
    );
    this.#reads = new ReadQueue(
      {
        signal,
        lanes: () =>
          Math.min(STREAMS_PER_ORIGIN, Math.max(1, STREAMS_PER_ORIGIN + 1 - this.streams.size)),
        run: (read) => this.#runRead(read),
        onProgress: () => this.#reportStatus(),
      },
      saved.reads,
    );
    this.#history = new HistoryReads({
      ...{ driver: this.driver, state, streams: this.streams, log: deps.log },
      ...{ decoder: backend.decoder, signal },
      enqueue: (read) => this.#reads.add([read]),
      markGap: (sessionId) => this.#events.markGap(sessionId, Date.now()),
    });
    this.#health = new Health(this.streams, this.#reads);
    this.#poller = poll({
      check: () => this.#check(),
      intervalMs: () => this.#health.intervalMs(),
      isDormant: deps.isDormant,
      maxBackoffMs: this.driver.maxBackoffMs ?? 30_000,
      onError: (error) => this.#onCheckFailed(error),
      signal,
    });
  }

  /** Undefined until the driver has read the server once. */
  get hearing(): Hearing | undefined {
    return this.#health.hearing();
  }

  stop(): void {
    this.#controller.abort();
    this.streams.want([]);
  }

  refresh(): void {
    this.#poller.refresh();
  }

  recheck(): void {
    this.#poller.recheck();
  }

  onWatched(added: string[]): void {
    this.#history.onWatched(added);
    if (this.#health.lastCheck) this.#guard(() => this.#planStreams());
  }

  /** Reports go one by one, so that the server ends with the latest. A lost one costs nothing. */
  reportPresence(): void {
    this.#presence = this.#presence
      .then(() => this.driver.presence?.(this.deps.isLooking()))
      .catch(() => undefined);
  }

  checkRequest(request: AgentRequest, sent?: Answer): Promise<void> {
    return this.#read(() => this.driver.checkRequest(request, sent));
  }

  respond(request: AgentRequest, answer: Answer): Promise<Delivery> {
    return this.poster.answering(request, () => this.driver.respond(request, answer));
  }

  save(): SavedDriver {
    return { reads: this.#reads.save(), checkpoint: this.driver.checkpoint?.() };
  }

  async #check(): Promise<void> {
    const startedAt = Date.now();
    this.#health.isChecking = true;
    this.#reportStatus();
    await this.state.clock.during(async (at) => {
      const {
        reads = [],
        nextCheckMs,
        blindSpot,
        notices = [],
        setup,
        ...update
      } = await this.driver.snapshot();
      if (this.#controller.signal.aborted) return;
      if (this.#health.checkFailure) this.#reads.forgetFailures();
      this.#apply(update, at);
      this.#reads.replace(this.#queued(reads), this.deps.isDormant());
      if (!this.#health.lastCheck) for (const id of this.unread()) this.#history.onMissed(id);
      this.#health.onChecked({ at, nextCheckMs, blindSpot }, Date.now() - startedAt);
      if (!sameJson([notices, setup], [this.notices, this.setup])) this.deps.onChange('sessions');
      this.notices = notices;
      this.setup = setup;
      this.state.sessions.marks.since ??= startedAt;
      this.streams.retryDropped();
      this.#planStreams();
    });
  }

  #onCheckFailed(error: unknown): void {
    const { problem, count } = this.#health.onCheckFailed(error);
    if (problem.cause === 'internal') this.#logFault(error);
    // While checks fail, their retries are all that the server has to bear. A rate limit is about
    // new requests, so the streams that are open may stay.
    if (count > 1 && problem.cause !== 'rate-limited') {
      this.streams.want([]);
      this.#reads.replace([], false);
    }
    this.#reportStatus();
  }

  #planStreams(): void {
    if (this.#controller.signal.aborted) return;
    if (!this.#health.checkFailure) this.streams.want(this.driver.streams?.() ?? []);
    this.#history.fillLog();
    this.#reportStatus();
  }

  #queued(reads: Read[] = []): QueuedRead[] {
    return reads.map((read) => ({
      ...read,
      key: `${read.kind} ${read.id}`,
      sessionId: read.id,
      run: async () => this.driver.read?.(read) ?? {},
    }));
  }

  async #runRead(read: QueuedRead): Promise<void> {
    try {
      await this.#read(() => read.run());
    } catch (error) {
      const { cause, message } = problemOf(error);
      if (this.#controller.signal.aborted) return;
      if (cause === 'internal') this.#logFault(error);
      if (read.sessionId !== undefined)
        this.state.requests.explainPlaceholders(read.sessionId, message);
      throw error;
    }
  }

  #read(read: () => Promise<Update>): Promise<void> {
    return this.state.clock.during(async (at) => {
      const update = await read();
      this.#controller.signal.throwIfAborted();
      for (const { id } of update.sessions ?? []) this.state.sessions.track(id).wasRead = true;
      this.#apply(update, at);
    });
  }

  #apply(update: Update | undefined, readAt?: number): void {
    if (!update) return;
    // Only a session's own record has the message of a turn that fell between two checks.
    for (const id of this.state.sessions.apply(update, readAt)) this.#history.onMissed(id);
    const doubted = this.state.requests.apply(update, readAt).map(
      (request): QueuedRead => ({
        key: `engine check ${request.sessionId} ${request.id}`,
        run: () => this.driver.checkRequest(request),
      }),
    );
    if (update.reads || doubted.length > 0)
      this.#reads.add([...doubted, ...this.#queued(update.reads)]);
    if (update.recheck) this.#poller.recheck();
  }

  #onOpen(stream: Stream, isReconnect: boolean): void {
    this.#events.onOpen(stream, isReconnect);
    this.#history.onReopened();
    this.#apply(stream.spec.onOpen?.());
    if (stream.isLive) this.#onLive(stream);
    this.reportPresence();
    // Only a check can find what happened before the stream opened.
    if (stream.spec.sessionId === undefined) this.#poller.recheck();
    this.#reportStatus();
  }

  #onLive({ spec }: Stream): void {
    const { sessions } = this.state;
    const heard = spec.sessionId === undefined ? sessions.recent : [sessions.track(spec.sessionId)];
    for (const session of heard) {
      session.heardAt ??= Date.now();
      sessions.touch(session);
    }
  }

  #onClose({ spec }: Stream, dropped: boolean): void {
    if (this.#controller.signal.aborted) return;
    // The check tells a server that has gone from a stream that only dropped.
    if (dropped && spec.sessionId === undefined) this.#poller.recheck();
    else if (dropped) this.#poller.refresh();
    this.deps.onChange('sessions');
    this.#reportStatus();
  }

  #reportStatus(): void {
    if (!this.#controller.signal.aborted) this.state.status.update(this.#health.evidence());
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#onFault(error);
    }
  }

  /** A throw costs one event. The check that follows finds any request that it held. */
  #onFault(error: unknown): void {
    if (!this.#health.fault) this.#logFault(error);
    this.#health.onFault(error);
    this.#reportStatus();
    this.#poller.recheck();
  }

  #logFault(error: unknown): void {
    console.error(error);
    const data = problemOf(error).message;
    this.#log(SERVER_EVENTS, { origin: 'reply', name: 'failed', at: Date.now(), data });
  }

  #log(sessionId: string, event: LoggedEvent, steps?: Step[]): void {
    this.deps.log.append(this.state.connectionId, sessionId, event, steps);
  }
}
