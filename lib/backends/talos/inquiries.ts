import type { Host } from '@/lib/model/backend';
import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { awaited, type TalosApi } from './api';
import { cardFor, placeholder } from './cards';
import type { Kind } from './events/event';
import type { Inquiry, TrackedSession } from './tracked-session';

const KINDS: Kind[] = ['approval', 'question', 'form', 'plan'];

/** A flag that stays up can hide a new request, so even an unchanged one is read again. */
const READ_AGAIN_MS: Record<Kind, number> = {
  approval: 15_000,
  question: 2_000,
  form: 5_000,
  plan: 10_000,
};
/** Without streams, finding a plan or form means fetching the whole history. */
const EXPORT_AGAIN_MS = 60_000;
/** An approval's age gives its start, give or take the time that TALOS took to build the list. */
const SAME_START_MS = 25;

export interface ListReading {
  /** Our moment when the list was asked for. */
  askedAt: number;
  /** The server's time when it was made. */
  at: number;
}

/** The list says that a session waits. This finds out for what. */
export class Inquiries {
  constructor(
    private readonly host: Host,
    private readonly api: TalosApi,
    private readonly moment: () => number,
    /** Has the session's history read on, from where a looked-for request would be. */
    private readonly replay: (session: TrackedSession) => void,
  ) {}

  /** Squares a session's requests with its row. Returns whether they changed. */
  reconcile(session: TrackedSession, list: ListReading): boolean {
    const flagged = awaited(session.row);
    let changed = false;
    for (const kind of KINDS) {
      if (!flagged.includes(kind)) {
        if (session.ledger.read(kind, undefined, list.askedAt)) changed = true;
        session.inquiries.delete(kind);
        // Only a flagged request is ever looked up, and a closed one may hold megabytes.
        if (session.ledger.isSettled(session.lastAsked.get(kind)?.id ?? ''))
          session.lastAsked.delete(kind);
      } else if (!session.ledger.settledSince(kind, list.askedAt)) {
        this.#inquire(session, kind, list);
      }
    }
    return changed;
  }

  /** Whether the server still holds a request. Rejects if it cannot be asked. */
  async stillWaits(sessionId: string, kind: Kind, id: string): Promise<boolean> {
    if (kind === 'approval' || kind === 'question') {
      const pending = await this.#pending(sessionId).catch(() => undefined);
      if (pending && (pending.kind === kind || pending.kind === 'none'))
        return pending.body.requestId === id;
    }
    const row = (await this.api.list()).rows.find((candidate) => candidate.sessionId === sessionId);
    return row !== undefined && awaited(row).includes(kind);
  }

  #inquire(session: TrackedSession, kind: Kind, list: ListReading): void {
    const { row } = session;
    const age = asNumber(row.inAttesaApprovazioneDaMs);
    const next: Inquiry = {
      flaggedAt: list.askedAt,
      rowStamp: JSON.stringify([row.ultimaRispostaAlle, row.usage, row.interrotta]),
      approvalSince: kind === 'approval' && age !== undefined ? list.at - age : undefined,
      startedAt: Date.now(),
      state: 'fetching',
    };
    const last = session.inquiries.get(kind);
    if (last && last.state !== 'done') {
      this.#hold(session, kind);
      return;
    }
    if (last && !this.#isOutdated(session, kind, last, next)) return;
    if (!session.live && (!last || last.rowStamp !== next.rowStamp)) session.wantsContext = true;
    session.inquiries.set(kind, next);
    if (kind === 'approval' || kind === 'question') void this.#fetchPending(session, kind, next);
    else this.#lookInHistory(session, kind, next);
  }

  #isOutdated(session: TrackedSession, kind: Kind, last: Inquiry, next: Inquiry): boolean {
    if (session.ledger.requests(kind).length !== 1 || last.rowStamp !== next.rowStamp) return true;
    if (Math.abs((next.approvalSince ?? 0) - (last.approvalSince ?? 0)) > SAME_START_MS)
      return true;
    const inHistory = kind === 'form' || kind === 'plan';
    if (inHistory && session.live) {
      // The replay after a reconnection can hold a newer request, which opens only by an inquiry.
      const latest = session.lastAsked.get(kind);
      return latest !== undefined && latest.id !== session.ledger.requests(kind)[0]?.id;
    }
    const againMs =
      inHistory && this.host.connection.options.pollOnly ? EXPORT_AGAIN_MS : READ_AGAIN_MS[kind];
    return next.startedAt - last.startedAt >= againMs;
  }

  async #fetchPending(session: TrackedSession, kind: Kind, inquiry: Inquiry): Promise<void> {
    const askedAt = this.moment();
    const pending = await this.#pending(session.id).catch(() => undefined);
    if (session.inquiries.get(kind) !== inquiry) return;
    // Older releases lack the route, and an approval hides a question that waits beside it.
    const hidden = kind === 'question' && pending?.kind === 'approval';
    if (!pending || pending.kind === 'other' || hidden) {
      this.#lookInHistory(session, kind, inquiry);
      return;
    }
    inquiry.state = 'done';
    const id = asString(pending.body.requestId);
    const request =
      id && pending.kind === kind ? cardFor(kind, id, pending.body, session.row) : undefined;
    // Only its event says when a question was asked.
    const announced = session.lastAsked.get(kind);
    if (request && announced?.id === request.id) request.askedAt ??= announced.askedAt;
    if (session.ledger.read(kind, request, askedAt)) this.host.changed('requests');
  }

  async #pending(sessionId: string): Promise<{ kind: Kind | 'none' | 'other'; body: JsonRecord }> {
    const { pending } = await this.api.read('sessions', sessionId, 'pending');
    const body = asRecord(pending);
    if (pending === null) return { kind: 'none', body };
    if (typeof body.requestId !== 'string') return { kind: 'other', body };
    if (body.tipo === 'approvazione') return { kind: 'approval', body };
    return { kind: body.tipo === 'domanda' ? 'question' : 'other', body };
  }

  #lookInHistory(session: TrackedSession, kind: Kind, inquiry: Inquiry): void {
    inquiry.state = 'replay';
    this.#hold(session, kind);
    this.replay(session);
  }

  #hold(session: TrackedSession, kind: Kind): void {
    if (session.ledger.requests(kind).length > 0) return;
    if (session.ledger.settledSince(kind, session.inquiries.get(kind)?.flaggedAt ?? 0)) return;
    session.ledger.hold(placeholder(kind, session.id));
    this.host.changed('requests');
  }
}
