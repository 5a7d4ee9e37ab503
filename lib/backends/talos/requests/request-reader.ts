import type { ReportedRequest, Scope, Update } from '@/lib/engine/driver';
import { reportRequest } from '@/lib/engine/report';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { ignoreNotFound, type TalosApi } from '../api';
import { cardFor } from '../cards';
import { type Kind, readEvent, type TalosEvent } from '../events/event';
import { flaggedKinds, isNewer, type Row } from '../sessions/row';
import type { LatestRequests } from './latest-requests';
import { settlementOf } from './settlement';

const PENDING_KINDS = new Map<unknown, Kind>([
  ['approvazione', 'approval'],
  ['domanda', 'question'],
]);

/** Reveals the approvals that only a person may answer. On a stream it would make TALOS raise more. */
const SHOW_HIDDEN = '?capacita=chiamata-dal-testo';

/** The kinds that the `pending` route shows. It never has a form or a plan. */
export const isPendingKind = (kind: string): boolean => kind === 'approval' || kind === 'question';

export function reported(row: Row, kind: Kind, id: string, body: JsonRecord): ReportedRequest {
  return reportRequest({ sessionId: row.sessionId, kind, id }, () => cardFor(kind, id, body, row));
}

/** A session holds at most one blocking request of each kind. */
export function slotOf(sessionId: string, kind: AgentRequest['kind']): Scope {
  return { sessionId, kind, nonBlocking: false };
}

/** The one request that a session holds of a kind. Nothing if TALOS cannot tell by this route. */
export async function readPending(
  api: TalosApi,
  row: Row,
  kind: Kind,
): Promise<Update | undefined> {
  const { sessionId } = row;
  const path = ['sessions', sessionId, 'pending'];
  // Releases before 0.1.25 lack the route.
  let reply = await api.read(path).catch(ignoreNotFound);
  if (reply && isNewer(row) && reply.pending === null) reply = await api.read(path, SHOW_HIDDEN);
  const pending = asRecord(reply?.pending);
  const shown = PENDING_KINDS.get(pending.tipo);
  const id = asString(pending.requestId);
  const slot = slotOf(sessionId, kind);
  if (id && shown === kind) return { requests: [reported(row, kind, id, pending)], covers: [slot] };
  // An approval hides a question that waits beside it.
  if (reply?.pending !== null && shown !== 'question') return undefined;
  // A placeholder stays for as long as its flag is up.
  return { covers: [{ ...slot, partial: false }] };
}

/**
 * The requests of the flagged `kinds`, once a session's events have been read to their end. TALOS can
 * announce an answer and then fail to save it, so a request waits even after its end if it is among
 * `endedBeforeFlag`: those whose end was known before the list that flagged it was asked for.
 */
export function fromEvents(
  row: Row,
  kinds: Kind[],
  latest: LatestRequests,
  endedBeforeFlag: string[] = [],
): Update {
  const requests = kinds.flatMap((kind) => {
    const { id = '', body, hasEnded } = latest.get(kind) ?? {};
    return body && (!hasEnded || endedBeforeFlag.includes(id))
      ? [reported(row, kind, id, body)]
      : [];
  });
  return {
    requests,
    covers: requests.map(({ kind }) => slotOf(row.sessionId, kind)),
  };
}

export function readEvents(exported: unknown[], latest: LatestRequests): TalosEvent[] {
  const events = exported.flatMap((json) => readEvent(json) ?? []);
  for (const event of events) latest.add(event);
  return events;
}

/** Whether a request still waits and, if not, how it ended. */
export async function checkRequest(
  api: TalosApi,
  known: Row,
  latest: LatestRequests,
  request: AgentRequest,
  sent?: Answer,
): Promise<Update> {
  const { sessionId, id } = request;
  const kind = request.kind as Kind;
  const isFound = (update?: Update): boolean => update?.requests?.[0]?.id === id;
  const pending = isPendingKind(kind) ? await readPending(api, known, kind) : undefined;
  if (pending && isFound(pending)) return pending;

  const ended = latest.ended();
  const row = pending ? known : await api.row(sessionId);
  // A history can be too long to read, and TALOS itself refuses an answer that comes too late.
  const exported = await api.export(sessionId).catch(() => undefined);
  const events = readEvents(exported ?? [], latest);
  const isFlagged = !pending && row !== undefined && flaggedKinds(row).includes(kind);
  const update = isFlagged ? fromEvents(row, [kind], latest, ended) : pending;
  if (isFlagged && (!exported || latest.get(kind)?.id === id)) return (exported && update) || {};
  return {
    ...update,
    settled: [exported ? settlementOf(events, request, sent) : { sessionId, id }],
  };
}
