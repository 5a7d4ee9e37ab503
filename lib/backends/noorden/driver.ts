import type {
  Driver,
  DriverContext,
  EventContext,
  Read,
  Snapshot,
  StreamSpec,
  Update,
} from '@/lib/engine/driver';
import type { Problem } from '@/lib/model/connection';
import type { DecodedEvent } from '@/lib/model/decoder';
import type { Delivery } from '@/lib/model/delivery';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { type Command, type CommandCall, isActive, type Session } from '@/lib/model/session';
import { ServerError } from '@/lib/stream/server-error';
import { subscribeSse } from '@/lib/stream/sse';
import { sleep } from '@/lib/stream/timing';
import { sendAnswer, settlementOf } from './answers';
import { Api, type Listed } from './api';
import { graceLeft, reportCalls } from './cards';
import { SEND, STOP, sendCommand } from './commands';
import { readConfig } from './config';
import type { NoordenEvent } from './events/event';
import { type SavedLog, SessionLog } from './events/session-log';
import { followed } from './session-filter';

/** Slower than for a local server: this one is remote, and its rate limit is unpublished. */
const POLL_MS = { busy: 1_000, idle: 2_000 };
/** A session is read again after a tenth of the time that it has rested, within these bounds. */
const REREAD_MS = { min: 900, max: 20_000 };
/** Spaces out the reads of many sessions, for the same reason. */
const READ_PAUSE_MS = 50;
/** No heartbeat is promised, so a quiet stream is simply opened again now and then. */
const IDLE_TIMEOUT_MS = 120_000;
const LIST_CUT: Problem = {
  cause: 'server-error',
  message:
    'Noorden lists more sessions than can be read. Empty the list route, and enter the sessions to follow.',
};
const NOT_FOLLOWED: Delivery = {
  result: 'not-sent',
  message: 'This session is no longer on the server, or no longer followed.',
};

const catchUp = (id: string): Read => ({ kind: 'gap', id });

/** Each session's log is the truth. The list says which to read, and a few streams make it fast. */
export class NoordenDriver implements Driver<NoordenEvent> {
  readonly #api: Api;
  readonly #logs = new Map<string, SessionLog>();
  readonly #startedAt = Date.now();
  #lastReadAt = 0;

  constructor(private readonly context: DriverContext) {
    this.#api = new Api(context, readConfig(context), context.signal);
    for (const saved of structuredClone(context.checkpoint as SavedLog[] | undefined) ?? []) {
      const log = new SessionLog(saved.listed, this.#api.config.allowWord, saved);
      // Requests are saved sooner than logs, so a log may not know of one yet.
      if (saved.calls.length + context.requests(log.id).length === 0)
        log.readAt = saved.activeAt ?? 0;
      this.#logs.set(log.id, log);
    }
  }

  async snapshot(): Promise<Snapshot> {
    const removed = this.#follow((await this.#api.list()) ?? []);
    const logs = [...this.#logs.values()];
    const changed = logs.filter(
      (log) => log.hasNews || isActive(this.context.session(log.id)?.state ?? 'idle'),
    );
    const [busy, resting] = [
      logs.filter((log) => log.isAtWork),
      logs.filter((log) => !log.isAtWork),
    ];
    // A custom tool's call gets its card as its grace ends, and only a read reports that.
    const graces = busy.flatMap(({ blocking }) =>
      blocking.map((call) => graceLeft(call, Date.now())),
    );
    const pollMs = POLL_MS[busy.length > 0 ? 'busy' : 'idle'] * this.#api.listPages;
    return {
      // Requests are left to the reads: what a log holds is older than this check.
      sessions: this.#report(changed).sessions,
      removed,
      blindSpot: this.#api.isListCut ? LIST_CUT : undefined,
      listed: logs.map(({ id }) => id),
      reads: [...busy, ...resting].flatMap((log) => this.#readOf(log) ?? []),
      nextCheckMs: Math.min(pollMs, ...graces.filter((ms) => ms > 0)),
    };
  }

  async checkRequest(request: AgentRequest, sent?: Answer): Promise<Update> {
    const log = this.#logOf(request.sessionId);
    const update = await this.#read(log);
    const isOver = !update.requests?.some(({ id }) => id === request.id);
    return isOver && log.reading === 0
      ? { ...update, settled: [settlementOf(request, log, this.#api.config, sent)] }
      : update;
  }

  async read({ id }: Read): Promise<Update> {
    const pauseMs = this.#lastReadAt + READ_PAUSE_MS - Date.now();
    if (pauseMs > 0) await sleep(Math.min(pauseMs, READ_PAUSE_MS), this.context.signal);
    const log = this.#logs.get(id);
    try {
      return log ? await this.#read(log) : {};
    } finally {
      this.#lastReadAt = Date.now();
    }
  }

  history(sessionId: string, afterSeq: number): Promise<Update> {
    return this.#read(this.#logOf(sessionId), afterSeq);
  }

  streams(): StreamSpec[] {
    const watched = this.context.watched();
    const wanted = [...this.#logs.values()].filter(
      (log) =>
        log.readAt !== undefined && !log.isTerminated && (log.isAtWork || watched.includes(log.id)),
    );
    return wanted.map(({ id, blocking }) => ({
      key: id,
      sessionId: id,
      origin: new URL(this.context.connection.url).origin,
      // A running session comes before a waiting one: a new request is more urgent than a settled one.
      priority: watched.includes(id) ? 0 : blocking.length === 0 ? 1 : 2,
      subscribe: (listener) =>
        subscribeSse(this.#api.client, {
          ...listener,
          url: () => this.#api.url('stream', id, listener.afterSeq()),
          cursor: () => undefined,
          idleTimeoutMs: IDLE_TIMEOUT_MS,
        }),
      // The route is assumed, and one that ignores the cursor would leave a gap unnoticed.
      onOpen: () => ({ reads: [catchUp(id)] }),
    }));
  }

  onEvent(
    { payload }: DecodedEvent<NoordenEvent>,
    { sessionId, live }: EventContext,
  ): Update | undefined {
    const log = this.#logs.get(sessionId);
    if (!log || !payload) return undefined;
    log.apply(payload, live);
    if (!live) return undefined;
    return log.readFrom < log.cursor ? { reads: [catchUp(sessionId)] } : this.#report([log]);
  }

  respond(request: AgentRequest, answer: Answer): Promise<Delivery> {
    const log = this.#logOf(request.sessionId);
    return sendAnswer(this.#api, this.context, log, () => this.#read(log), request, answer);
  }

  commands({ id, state }: Omit<Session, 'commands'>): Command[] {
    if (this.#logs.get(id)?.isTerminated !== false) return [];
    return isActive(state) ? [SEND, STOP] : [{ ...SEND, isReply: true }];
  }

  async command(sessionId: string, call: CommandCall): Promise<Delivery> {
    const log = this.#logs.get(sessionId);
    return log
      ? sendCommand(this.#api, this.context, log, () => this.#read(log), call)
      : NOT_FOLLOWED;
  }

  checkpoint(): SavedLog[] {
    return [...this.#logs.values()].filter(({ cursor }) => cursor > 0).map((log) => log.save());
  }

  #logOf(id: string, listed: Listed = { id }): SessionLog {
    const log = this.#logs.get(id) ?? new SessionLog(listed, this.#api.config.allowWord);
    this.#logs.set(id, log);
    return log;
  }

  /** Brings the set of logs in line with a list. Returns the sessions that the user left out. */
  #follow(listed: Listed[]): string[] {
    const { config } = this.#api;
    const entries = new Map(followed(listed, config).map((entry) => [entry.id, entry]));
    const listedIds = new Set(listed.map(({ id }) => id));
    const asking = new Set(this.context.requests().map(({ sessionId }) => sessionId));
    const unfollowed: string[] = [];
    for (const id of new Set([...this.#logs.keys(), ...asking])) {
      if (entries.has(id)) continue;
      // A list may be cut short, so only the session's own history can say that a wait is over.
      if (asking.has(id) && !listedIds.has(id) && config.routes.list)
        this.#logOf(id).listed = { id, isUnlisted: true };
      else {
        this.#logs.delete(id);
        if (listedIds.has(id) || !config.routes.list) unfollowed.push(id);
      }
    }
    for (const [id, entry] of entries) {
      const log = this.#logOf(id, entry);
      log.hasNews ||= JSON.stringify(log.listed) !== JSON.stringify(entry);
      log.listed = entry;
    }
    return unfollowed;
  }

  #readOf(log: SessionLog): Read | undefined {
    const { id, listed, isAtWork, isTerminated, activeAt = 0 } = log;
    // Nothing can wait in a session that ended before we first saw it.
    if (isTerminated && log.cursor === 0 && this.context.requests(id).length === 0)
      return undefined;
    const isStreamed = this.context.isLive(id);
    // A list of statuses hides a session that ran and paused between two checks, so all get a turn.
    const restedMs =
      isTerminated || listed.revision
        ? Number.POSITIVE_INFINITY
        : Math.min(REREAD_MS.max, REREAD_MS.min + (Date.now() - activeAt) / 10);
    return {
      kind: 'log',
      id,
      // What was saved of a session at work, or not at all, is read again by each worker.
      revision: [
        listed.status,
        !isStreamed && listed.revision,
        log.blocking.filter((call) => graceLeft(call, Date.now()) > 0).length,
        (isAtWork || log.readAt === undefined) && this.#startedAt,
      ].join(),
      maxAgeMs: isStreamed ? REREAD_MS.max : isAtWork ? REREAD_MS.min : restedMs,
      essential: !isTerminated,
    };
  }

  /** Reads a log to its end, and once more from further back if that left a call without its input. */
  async #read(log: SessionLog, afterSeq = log.cursor): Promise<Update> {
    const startedAt = Date.now();
    log.reading++;
    try {
      const from = Math.min(afterSeq, log.readFrom, this.context.cursor(log.id));
      await this.#replay(log.id, from);
      if (log.readFrom < from) await this.#replay(log.id, log.readFrom);
      for (const call of log.blocking)
        if (call.input === undefined) Object.assign(call, { input: null, seq: undefined });
    } catch (error) {
      const isGone = error instanceof ServerError && [404, 410].includes(error.status ?? 0);
      if (!isGone || !log.listed.isUnlisted) throw error;
      log.calls.open.clear();
    } finally {
      log.reading--;
    }
    log.readAt = startedAt;
    return this.#report([log], true);
  }

  async #replay(sessionId: string, afterSeq: number): Promise<void> {
    for (let cursor = afterSeq, more = true; more; ) {
      const page = await this.#api.history(sessionId, cursor);
      this.context.replay(
        sessionId,
        page.events.map(({ frame }) => frame),
      );
      cursor = page.events.at(-1)?.seq ?? cursor;
      more = page.more;
    }
  }

  #report(logs: SessionLog[], isAtEnd = false): Update {
    const { config } = this.#api;
    const known = logs.filter(
      (log) =>
        log.readAt !== undefined && log.readFrom === log.cursor && (isAtEnd || log.reading === 0),
    );
    const ids = new Set(known.map(({ id }) => id));
    const requests = known.flatMap((log) => {
      // Without a stream, only a read made after the grace shows that nobody answered within it.
      const knownAt = this.context.isLive(log.id) ? Date.now() : (log.readAt ?? 0);
      return reportCalls(log, config, knownAt, this.context.requests(log.id));
    });
    const over = known.flatMap((log) =>
      this.context
        .requests(log.id)
        .filter(
          (open) => !requests.some(({ id, sessionId }) => id === open.id && sessionId === log.id),
        )
        .map((open) => settlementOf(open, log, config)),
    );
    const described = logs.filter((log) => ids.has(log.id) || log.cursor === 0);
    for (const log of described) log.hasNews = false;
    return {
      sessions: described.map((log) => log.info()),
      requests,
      settled: over,
      covers: known.map(({ id }) => ({ sessionId: id })),
    };
  }
}
