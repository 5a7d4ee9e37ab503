import type { AgentRequest } from '@/lib/model/request';
import type { Row } from './api';
import { cardFor } from './cards';
import { absorb, type Digest } from './digest';
import type { Kind, TalosEvent } from './events/event';
import { type RequestEvent, requestEventOf } from './events/requests';
import { Ledger } from './ledger';

/** What we last asked the server about one kind of request in one session. */
export interface Inquiry {
  /** The moment at which the list that prompted it was asked for. */
  flaggedAt: number;
  /** The row as it was then. If that changes, the request behind the flag may have too. */
  rowStamp: string;
  approvalSince?: number;
  startedAt: number;
  /** `replay` waits for the session's stream to reach the end of its replay. */
  state: 'fetching' | 'replay' | 'done';
}

/** All that we hold about one session: its row, what its events said, and what it waits on. */
export class TrackedSession {
  readonly ledger: Ledger;
  readonly inquiries = new Map<Kind, Inquiry>();
  /** By kind, the latest request seen in its events, open or not. */
  readonly lastAsked = new Map<Kind, AgentRequest>();
  /** Whether its stream is open and past the replay. */
  live = false;
  /** Whether to replay once for what a card shows beside the request: branch and last words. */
  wantsContext = false;
  /** When the list first showed it ending in an error, straight after showing it running. */
  erroredAt?: number;

  constructor(
    public row: Row,
    readonly digest: Digest,
    moment: () => number,
    known: AgentRequest[],
  ) {
    this.ledger = new Ledger(moment, known);
  }

  get id(): string {
    return this.row.sessionId;
  }

  /** Takes in one event, which may be one seen before. Returns what it says about a request. */
  take(event: TalosEvent): RequestEvent | undefined {
    const { digest, ledger } = this;
    const isNew = event.seq === undefined || event.seq > digest.seq;
    if (isNew) {
      digest.seq = event.seq ?? digest.seq;
      absorb(digest, event);
    }

    const news = requestEventOf(event);
    if (!news) return undefined;
    const { kind, id } = news;
    if (news.resolution) {
      if (isNew || !ledger.isSettled(id)) ledger.settle(kind, id);
      return news;
    }
    if (event.body.approvabileFuori === true) digest.vouchedFor = id;
    // A reminder has no sequence, and a replay from the start passes requests long since replaced.
    if (event.seq !== undefined && event.seq < (digest.askedSeq?.[kind] ?? 0)) return news;
    if (event.seq !== undefined) digest.askedSeq = { ...digest.askedSeq, [kind]: event.seq };
    const request = cardFor(kind, id, event.body, this.row);
    this.lastAsked.set(kind, request);
    // A replayed request may have been lost in a restart, so it opens only if the list agrees.
    if (this.live) ledger.announce(request);
    return news;
  }

  awaitsReplay(): Kind[] {
    return [...this.inquiries].filter(([, { state }]) => state === 'replay').map(([kind]) => kind);
  }

  /** Where a stream must start so as to pass every request that is being looked for. */
  replayFrom(): number {
    const { seq, askedSeq } = this.digest;
    const missing = this.awaitsReplay().filter((kind) => !this.lastAsked.has(kind));
    return Math.min(seq, ...missing.map((kind) => (askedSeq?.[kind] ?? seq + 1) - 1));
  }

  /** The history has been read to its end: the latest request of a flagged kind is the open one. */
  concludeReplay(kinds: Kind[]): void {
    this.wantsContext = false;
    this.digest.saidAt = this.row.ultimaRispostaAlle;
    for (const [kind, inquiry] of this.inquiries) {
      if (inquiry.state !== 'replay' || !kinds.includes(kind)) continue;
      inquiry.state = 'done';
      const request = this.lastAsked.get(kind);
      if (request) this.ledger.read(kind, request, inquiry.flaggedAt);
    }
  }
}
