import type {
  Driver,
  DriverContext,
  EventContext,
  MessageSearch,
  Read,
  Scope,
  Snapshot,
  StreamSpec,
  Update,
} from '@/lib/engine/driver';
import { reportCard } from '@/lib/engine/report';
import { only } from '@/lib/engine/requests/scope';
import type { DecodedEvent } from '@/lib/model/decoder';
import type { Delivery } from '@/lib/model/delivery';
import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Answer } from '@/lib/model/request';
import type { Command, CommandCall, Session } from '@/lib/model/session';
import type { TurnRef, TurnWork } from '@/lib/model/turn-work';
import { sendAnswer } from './answers';
import { TalosApi } from './api';
import { TRUST_ID, trustCard, WATCH_ONLY, watchOnlyCard, withCurrentChoices } from './cards';
import { commandsOf, ON_QUEUED, sendCommand } from './commands';
import type { TalosEvent } from './events/event';
import { createPost, type Post } from './post';
import { RequestFinder } from './requests/request-finder';
import { slotOf } from './requests/request-reader';
import { addedDetails, queueInfo } from './sessions/details';
import { endingIn, readHistory } from './sessions/history';
import { findMessage } from './sessions/messages';
import {
  flaggedKinds,
  isNewer,
  isRoot,
  isRunning,
  progressOf,
  type Row,
  stateOf,
} from './sessions/row';
import { type ListedSession, SessionList } from './sessions/session-list';
import { sessionStreams } from './sessions/stream-plan';
import { isStreamed } from './sessions/streams';
import { readWork } from './sessions/work';
import { isWorkflowRequest, Workflows } from './workflows';

/** While a session runs without a stream, only the list can tell that it asks. */
const POLL_MS = { unstreamed: 260, busy: 500, idle: 1_000 };
const QUEUE_AGAIN_MS = 3_000;
const MAX_MARKED = 100;
/** A proposal has no event of its own, only a tool's result that names this schema. */
const PROPOSAL_RECEIPT = 'talos.workflow-proposal-receipt';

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
  /** How many commands have been sent. Each may have changed a queue. */
  #commands = 0;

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
    const found = findRequests(busy, at);
    const unstreamed = busy.filter(({ row }) => !isStreamed(this.context, row.sessionId));
    const isBusy = this.#finder.waiting.size > 0 || busy.some(({ row }) => isRunning(row));
    const mayAsk = unstreamed.some(({ row }) => isRunning(row));
    return {
      ...sessions,
      requests: [...found.requests, ...this.#untrusted().map(trustCard).map(reportCard)],
      covers: this.#ruledOut(),
      reads: [
        ...found.reads,
        ...unstreamed.flatMap((one) => this.#detailReads(one)),
        ...this.#workflows.reads(),
      ],
      nextCheckMs: mayAsk ? POLL_MS.unstreamed : POLL_MS[isBusy ? 'busy' : 'idle'],
    };
  }

  async read({ kind, id }: Read): Promise<Update> {
    switch (kind) {
      case 'pending':
        return this.#finder.readPending(id);
      case 'export':
        return this.#finder.readExport(id);
      case 'ending':
        return this.history(id);
      case 'queue':
        return this.#takeQueue(id, await this.#api.read(['sessions', id, 'queue']));
      default:
        return this.#workflows.read(id);
    }
  }

  streams(): StreamSpec[] {
    const { context } = this;
    if (context.connection.options.pollOnly) return [];
    const waiting = [...this.#finder.waiting.values()];
    return [
      ...sessionStreams(context, this.#api, this.#list, waiting),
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
      return this.#workflows.onFrame(id, source.streamKey, payload);
    if (type === 'talos.coda') return this.#takeQueue(id, payload.body);
    if (event.steps?.[0]?.kind === 'turn') {
      if (!live) return undefined;
      Object.assign(listed, { turnEventAt: Date.now(), isEndingUnread: false });
      return { recheck: true };
    }
    if (isNew && asString(payload.body.content)?.includes(PROPOSAL_RECEIPT))
      return this.#workflows.readNow(id);
    if (payload.body.approvabileFuori === true && isNew)
      this.#marked = [...this.#marked, payload.body.requestId].slice(-MAX_MARKED);
    const added =
      isNew && addedDetails(event, listed.row, () => this.context.session(id), this.#api);
    return added
      ? { sessions: [{ ...added, id }] }
      : this.#finder.onEvent(payload, listed.row, source);
  }

  async history(sessionId: string, afterSeq?: number): Promise<Update> {
    const ending = endingIn(await readHistory(this.context, this.#api, sessionId, afterSeq));
    return ending && this.#list.get(sessionId) ? { sessions: [{ ...ending, id: sessionId }] } : {};
  }

  async checkRequest(request: AgentRequest, sent?: Answer): Promise<Update> {
    const { sessionId } = request;
    if (isWorkflowRequest(request)) return this.#workflows.read(sessionId, [request]);
    if (request.nonBlocking) return { recheck: true };
    // A worker that has just started may have no list yet.
    const row = this.#list.get(sessionId)?.row ?? (await this.#api.row(sessionId));
    return this.#finder.check(row ?? { sessionId }, request, sent);
  }

  present(request: AgentRequest): AgentRequest {
    if (this.#isWatchOnly) return watchOnlyCard(request);
    const { sessionId, kind, id } = request;
    const row = this.#list.get(sessionId)?.row ?? { sessionId };
    const card = withCurrentChoices(request, row, this.context.requests(sessionId));
    const marksApprovals = isNewer(row) || this.#marked.length > 0;
    const isUnmarked = kind === 'approval' && marksApprovals && !this.#marked.includes(id);
    return isUnmarked ? { ...card, needsCard: true } : card;
  }

  respond(request: AgentRequest, answer: Answer): Promise<Delivery> {
    return isWorkflowRequest(request)
      ? this.#workflows.start(this.#post, request)
      : sendAnswer(this.#post, request, answer);
  }

  commands({ id }: Pick<Session, 'id'>): Command[] {
    const row = this.#list.get(id)?.row;
    return row && !this.#isWatchOnly ? commandsOf(row) : [];
  }

  async command(sessionId: string, call: CommandCall): Promise<Delivery> {
    if (this.#isWatchOnly) return { result: 'not-sent', message: WATCH_ONLY };
    const delivery = await sendCommand(this.#post, sessionId, call);
    Object.assign(this.#list.get(sessionId) ?? {}, { hasQueue: true, changedAt: Date.now() });
    this.#commands++;
    return delivery;
  }

  findMessage(sessionId: string, text: string, after?: string): Promise<MessageSearch> {
    return findMessage(this.#api, sessionId, text, after);
  }

  work({ sessionId }: TurnRef): Promise<TurnWork> {
    return readWork(this.#api, sessionId);
  }

  checkpoint(): unknown {
    return { marked: this.#marked };
  }

  /** The requests that the list shows to be over. It knows nothing of workflows. */
  #ruledOut(): Scope[] {
    const flagged = this.#list.busy.flatMap(({ row }) =>
      flaggedKinds(row).map((kind) => slotOf(row.sessionId, kind)),
    );
    const gone = this.context.requests().filter(({ sessionId, id }) => {
      const row = this.#list.get(sessionId)?.row;
      return !row || (id === TRUST_ID && row.fiduciaDaChiedere !== true);
    });
    return [{ nonBlocking: false, except: flagged }, ...gone.map(only)];
  }

  /** An upgrade of TALOS can leave every old session asking for trust, so only recent ones count. */
  #untrusted(): Row[] {
    const rows = new Set([...this.#list.busy.map(({ row }) => row), ...this.#list.recent]);
    return [...rows].filter((row) => row.fiduciaDaChiedere === true && isRoot(row));
  }

  /** What a stream would have told of a session that has none. */
  #detailReads(listed: ListedSession): Read[] {
    const { row, isEndingUnread, hasQueue, changedAt } = listed;
    const { sessionId: id } = row;
    const reads: Read[] = [];
    if (isEndingUnread && (!row.padreId || stateOf(row) === 'failed'))
      reads.push({ kind: 'ending', id, revision: progressOf(row) });
    const revision = `${changedAt} ${this.#commands}`;
    if (hasQueue) reads.push({ kind: 'queue', id, revision, maxAgeMs: QUEUE_AGAIN_MS });
    return reads;
  }

  #takeQueue(id: string, queue: JsonRecord): Update {
    const listed = this.#list.get(id);
    if (!listed) return {};
    const info = queueInfo(queue, this.#isWatchOnly ? [] : ON_QUEUED);
    listed.hasQueue = Boolean(info.queue?.length);
    return { sessions: [{ ...info, id }] };
  }
}
