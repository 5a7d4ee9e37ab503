import type {
  Delivery,
  Driver,
  DriverContext,
  EventContext,
  Read,
  Snapshot,
  StreamSpec,
  Update,
} from '@/lib/engine/driver';
import type { DecodedEvent } from '@/lib/model/decoder';
import { asArray, asRecord, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Answer } from '@/lib/model/request';
import type { Command, CommandCall, Session } from '@/lib/model/session';
import { sendAnswer } from './answers';
import { TalosApi } from './api';
import { REDIRECT } from './cards/approval';
import { commandsOf, ON_QUEUED, sendCommand } from './commands';
import type { TalosEvent } from './events/event';
import { createPost, type Post } from './post';
import { RequestFinder } from './requests/request-finder';
import { addedDetails, queueInfo } from './sessions/details';
import { readHistory } from './sessions/history';
import { isRunning, progressOf, stateOf } from './sessions/row';
import { type ListedSession, SessionList } from './sessions/session-list';
import { isStreamed, PRIORITY, sessionStream } from './sessions/streams';
import { Workflows } from './workflows';

/** While a session runs without a stream, only the list can tell that it asks. */
const POLL_MS = { unstreamed: 260, busy: 500, idle: 1_000 };
/** The list can show a turn as ended while its last events are still on their way. */
const DRAIN_MS = 2_000;
const QUEUE_AGAIN_MS = 3_000;
/** Of the four, so that one is always left for a request that has to be read. */
const MAX_WATCHED_STREAMS = 3;
const MAX_MARKED = 100;
const WATCH_ONLY = 'This connection is set to watch only.';

/** The list is the truth, and a few streams make it fast. */
export class TalosDriver implements Driver<TalosEvent> {
  /** Short, because signing in again happens in TALOS and nothing tells us. */
  readonly maxBackoffMs = 4_000;
  readonly #api: TalosApi;
  readonly #post: Post;
  readonly #list: SessionList;
  readonly #finder: RequestFinder;
  readonly #workflows: Workflows;
  readonly #isWatchOnly: boolean;
  /** The latest approvals that TALOS marked as safe to answer away from their card. */
  #marked: unknown[];

  constructor(private readonly context: DriverContext) {
    this.#api = new TalosApi(context, context.signal);
    this.#post = createPost(context, this.#api);
    this.#list = new SessionList(context);
    this.#finder = new RequestFinder(context, this.#api);
    this.#workflows = new Workflows(context, this.#api, this.#list);
    this.#isWatchOnly = Boolean(context.connection.options.watchOnly);
    this.#marked = asArray(asRecord(context.checkpoint).marked);
  }

  async snapshot(): Promise<Snapshot> {
    const findRequests = this.#finder.expectList();
    const { rows, at } = await this.#api.list();
    const sessions = this.#list.update(rows);
    const { busy } = this.#list;
    const { reads = [], ...requests } = findRequests(
      busy.map(({ row }) => row),
      at,
    );
    const unstreamed = busy.filter(({ row }) => !isStreamed(this.context, row.sessionId));
    const isBusy = this.#finder.waiting.size > 0 || busy.some(({ row }) => isRunning(row));
    const mayAsk = unstreamed.some(({ row }) => isRunning(row));
    return {
      ...sessions,
      ...requests,
      reads: [
        ...reads,
        ...unstreamed.flatMap((one) => this.#detailReads(one)),
        ...this.#workflows.reads(),
      ],
      nextCheckMs: mayAsk ? POLL_MS.unstreamed : POLL_MS[isBusy ? 'busy' : 'idle'],
    };
  }

  streams(): StreamSpec[] {
    const { context } = this;
    if (context.connection.options.pollOnly) return [];
    const priorities = new Map<string, number>();
    for (const { row, isEndingUnread, changedAt } of this.#list.busy) {
      const drains = isEndingUnread && Date.now() - changedAt < DRAIN_MS;
      if (isRunning(row) || (drains && isStreamed(context, row.sessionId)))
        priorities.set(row.sessionId, PRIORITY.running);
    }
    const behind = [...this.#finder.waiting.values()].filter(({ isBehind }) => isBehind);
    // Those that lack only a branch and last message go one at a time, or they would push out the rest.
    const forContext = behind.find(
      ({ row, eventKinds }) => eventKinds.length === 0 && isRunning(row),
    );
    for (const session of behind.filter((one) => one.eventKinds.length > 0 || one === forContext))
      priorities.set(session.row.sessionId, PRIORITY.unread);
    const watched = context.watched().filter((id) => this.#list.get(id));
    for (const id of watched.slice(0, MAX_WATCHED_STREAMS)) priorities.set(id, PRIORITY.watched);
    return [
      ...[...priorities].map(([id, priority]) => sessionStream(this.#api, id, priority)),
      ...this.#workflows.streams(),
    ];
  }

  onEvent(event: DecodedEvent<TalosEvent>, source: EventContext): Update | undefined {
    const { type, family, payload } = event;
    if (!payload || family === 'text' || family === 'reasoning') return undefined;
    const { sessionId: id, live, isNew } = source;
    const listed = this.#list.get(id);
    if (!listed) return undefined;
    if (type === 'run-update' || type === 'run-error')
      return this.#workflows.onFrame(payload, id, source.streamKey);
    if (type === 'talos.coda') return this.#takeQueue(listed, payload.body);
    if (event.steps?.[0]?.kind === 'turn') {
      if (!live) return undefined;
      Object.assign(listed, { turnEventAt: Date.now(), isEndingUnread: false });
      return { recheck: true };
    }
    if (payload.body.approvabileFuori === true && isNew)
      this.#marked = [...this.#marked, payload.body.requestId].slice(-MAX_MARKED);
    const added =
      isNew && addedDetails(event, listed.row, () => this.context.session(id), this.#api);
    return added
      ? { sessions: [{ ...added, id }] }
      : this.#finder.onEvent(payload, listed.row, source);
  }

  async history(sessionId: string, afterSeq?: number): Promise<Update> {
    await readHistory(this.context, this.#api, sessionId, afterSeq);
    return {};
  }

  checkRequest(request: AgentRequest, sent?: Answer): Promise<Update> {
    const { sessionId } = request;
    return this.#finder.check(this.#list.get(sessionId)?.row ?? { sessionId }, request, sent);
  }

  present(request: AgentRequest): AgentRequest {
    if (this.#isWatchOnly)
      return { ...request, choices: [], unanswerable: `${WATCH_ONLY} Answer in TALOS.` };
    if (request.kind !== 'approval') return request;
    const alsoSettles = this.context
      .requests(request.sessionId)
      .flatMap(({ id }) => (id === request.id ? [] : [id]));
    return {
      ...request,
      needsCard: this.#marked.length > 0 && !this.#marked.includes(request.id),
      choices: request.choices.map((one) =>
        one.id === REDIRECT.id ? { ...one, alsoSettles } : one,
      ),
    };
  }

  respond(request: AgentRequest, answer: Answer): Promise<Delivery> {
    return sendAnswer(this.#post, request, answer);
  }

  commands({ id }: Pick<Session, 'id'>): Command[] {
    const row = this.#list.get(id)?.row;
    return row && !this.#isWatchOnly ? commandsOf(row) : [];
  }

  async command(sessionId: string, call: CommandCall): Promise<Delivery> {
    if (this.#isWatchOnly) return { result: 'not-sent', message: WATCH_ONLY };
    const delivery = await sendCommand(this.#post, sessionId, call);
    Object.assign(this.#list.get(sessionId) ?? {}, { hasQueue: true, changedAt: Date.now() });
    return delivery;
  }

  checkpoint(): unknown {
    return { marked: this.#marked };
  }

  /** What a stream would have told of a session that has none. */
  #detailReads(listed: ListedSession): Read[] {
    const { row, isEndingUnread, hasQueue, changedAt } = listed;
    const { sessionId: id } = row;
    const reads: Read[] = [];
    if (isEndingUnread && (!row.padreId || stateOf(row) === 'failed'))
      reads.push({ key: `ending ${id}`, revision: progressOf(row), run: () => this.history(id) });
    if (hasQueue) {
      const run = async (): Promise<Update> =>
        this.#takeQueue(listed, await this.#api.read(['sessions', id, 'queue']));
      reads.push({
        key: `queue ${id}`,
        revision: String(changedAt),
        maxAgeMs: QUEUE_AGAIN_MS,
        run,
      });
    }
    return reads;
  }

  #takeQueue(listed: ListedSession, queue: JsonRecord): Update {
    const info = queueInfo(queue, this.#isWatchOnly ? [] : ON_QUEUED);
    listed.hasQueue = Boolean(info.queue?.length);
    return { sessions: [{ ...info, id: listed.row.sessionId }] };
  }
}
