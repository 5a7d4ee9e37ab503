import type { DriverContext, EventContext, Read, Update } from '@/lib/engine/driver';
import type { AgentRequest, Answer } from '@/lib/model/request';
import type { TalosApi } from '../api';
import { END_OF_REPLAY, type TalosEvent } from '../events/event';
import { requestEventOf } from '../events/requests';
import { readHistory } from '../sessions/history';
import { flaggedKinds, type Row } from '../sessions/row';
import { isStreamed } from '../sessions/streams';
import { LatestRequests } from './latest-requests';
import {
  checkRequest,
  fromEvents,
  isPendingKind,
  readEvents,
  readPending,
  reported,
  slotOf,
} from './request-reader';
import { EXPORT_AGAIN_MS, READ_AGAIN_MS, WaitingSession } from './waiting-session';

const NO_STREAM = 'Its stream did not open, so its request was read from its history.';

/** The list says only that a session waits, and on which kind of request. This finds out on what. */
export class RequestFinder {
  waiting = new Map<string, WaitingSession>();

  constructor(
    private readonly context: DriverContext,
    private readonly api: TalosApi,
  ) {}

  /** Call before asking for a list. The result takes its rows, and its time at the server. */
  expectList(): (
    listed: { row: Row }[],
    listedAt: number,
  ) => Required<Pick<Update, 'requests' | 'reads'>> {
    const ended = new Map([...this.waiting].map(([id, { latest }]) => [id, latest.ended()]));
    return (listed, listedAt) => {
      const before = this.waiting;
      this.waiting = new Map();
      for (const { row } of listed.filter((one) => flaggedKinds(one.row).length > 0)) {
        const session = before.get(row.sessionId) ?? new WaitingSession(row);
        session.update(row, listedAt, this.context.requests(row.sessionId));
        session.endedBeforeFlag = ended.get(row.sessionId) ?? [];
        if (isStreamed(this.context, row.sessionId)) session.catchUp();
        this.waiting.set(row.sessionId, session);
      }
      // Unread ones first, oldest first: on a slow server, reading the others again could starve them.
      const all = [...this.waiting]
        .reverse()
        .sort(([, a], [, b]) => b.unread.length - a.unread.length);
      return {
        requests: all.flatMap(([sessionId, { kinds }]) =>
          kinds.map((kind) => ({ sessionId, kind })),
        ),
        reads: all.flatMap(([, session]) => this.#reads(session)),
      };
    };
  }

  onEvent(event: TalosEvent, row: Row, { live }: EventContext): Update | undefined {
    const session = this.waiting.get(row.sessionId);
    if (event.type === END_OF_REPLAY) {
      session?.catchUp();
      // Only a check hands its stream on to the next session whose request is unread.
      const recheck = [...this.waiting.values()].some((other) => other.lacksCard && other.isBehind);
      const found = session && fromEvents(row, session.eventKinds, session.latest);
      return { ...found, recheck, sessions: [{ id: row.sessionId, facts: { Stream: undefined } }] };
    }
    const request = requestEventOf(event);
    if (!request) return undefined;
    session?.latest.add(event);
    // A replayed request may have been lost in a restart, so it counts only if the list agrees.
    if (!live || request.resolution) return undefined;
    const { kind, id } = request;
    return {
      requests: [reported(row, kind, id, event.body)],
      // No route would show that a restart lost an earlier form or plan.
      covers: isPendingKind(kind) ? [] : [slotOf(row.sessionId, kind)],
    };
  }

  check(row: Row, request: AgentRequest, sent?: Answer): Promise<Update> {
    const latest = this.waiting.get(row.sessionId)?.latest ?? new LatestRequests();
    return checkRequest(this.api, row, latest, request, sent);
  }

  async readPending(sessionId: string): Promise<Update> {
    const session = this.waiting.get(sessionId);
    const kind = session?.kinds.find(isPendingKind);
    if (!session || !kind) return {};
    const update = await readPending(this.api, session.row, kind);
    if (!update) session.lacksPending = true;
    return update ?? {};
  }

  /** Finds a session's requests in its whole history, where neither a stream nor a route shows them. */
  async readExport(sessionId: string): Promise<Update> {
    const { context, api } = this;
    const session = this.waiting.get(sessionId);
    if (!session) return {};
    const { row, revision, eventKinds, latest, endedBeforeFlag } = session;
    readEvents(await readHistory(context, api, sessionId), latest);
    session.catchUp(revision);
    const isFallback = !context.connection.options.pollOnly && !isStreamed(context, sessionId);
    const sessions = isFallback ? [{ id: sessionId, facts: { Stream: NO_STREAM } }] : [];
    return { ...fromEvents(row, eventKinds, latest, endedBeforeFlag), sessions };
  }

  #reads(session: WaitingSession): Read[] {
    const { context } = this;
    const { revision, row } = session;
    const id = row.sessionId;
    const reads: Read[] = [];
    const kind = session.kinds.find(isPendingKind);
    if (kind && !session.lacksPending) {
      const maxAgeMs = READ_AGAIN_MS[session.unread.includes(kind) ? 'question' : kind];
      reads.push({ kind: 'pending', id, revision, maxAgeMs });
    }
    const needsExport =
      context.connection.options.pollOnly || session.needsExport(isStreamed(context, id));
    if (session.eventKinds.length > 0 && needsExport)
      reads.push({ kind: 'export', id, revision, maxAgeMs: EXPORT_AGAIN_MS });
    return reads;
  }
}
