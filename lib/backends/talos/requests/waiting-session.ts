import { asNumber } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import type { Kind } from '../events/event';
import { flaggedKinds, progressOf, type Row } from '../sessions/row';
import { LatestRequests } from './latest-requests';
import { isPendingKind } from './request-reader';

/** A flag that stays up can hide a new request, so even an unchanged one is read again. */
export const READ_AGAIN_MS: Record<Kind, number> = {
  approval: 15_000,
  question: 2_000,
  form: 5_000,
  plan: 10_000,
};
/** An export is the whole history, so it is repeated rarely. */
export const EXPORT_AGAIN_MS = 60_000;
/** How long a stream has to bring a request before the export is read instead. */
const STREAM_PATIENCE_MS = 2_000;
/** An approval's age gives its start, give or take the time that TALOS took to build the list. */
const SAME_START_MS = 25;

/** A session whose row has a flag up, and how far we have read what is behind it. */
export class WaitingSession {
  readonly latest = new LatestRequests();
  kinds: Kind[] = [];
  /** The flagged kinds that have no whole card. */
  unread: Kind[] = [];
  /** The `pending` route could not tell, so the events must. */
  lacksPending = false;
  /** The requests whose end was known before the list that has its flags up was asked for. */
  endedBeforeFlag: string[] = [];
  #stamp = '';
  #approvalSince = 0;
  #changes = 0;
  #changedAt = 0;
  /** When its events were last read to their end, and for which revision. */
  #caughtUp?: { at: number; revision: string };

  constructor(public row: Row) {}

  /** Changes whenever the requests behind the flags may have. */
  get revision(): string {
    return `${this.#changedAt}.${this.#changes}`;
  }

  /** The flagged kinds that only its events show. */
  get eventKinds(): Kind[] {
    const isHidden = (kind: Kind): boolean =>
      kind === 'question' && this.kinds.includes('approval');
    return this.kinds.filter((kind) => !isPendingKind(kind) || isHidden(kind) || this.lacksPending);
  }

  get lacksCard(): boolean {
    return this.eventKinds.some((kind) => this.unread.includes(kind));
  }

  /** Takes its row in a list that the server made at `listedAt`, and the requests known so far. */
  update(row: Row, listedAt: number, requests: AgentRequest[]): void {
    this.row = row;
    this.kinds = flaggedKinds(row);
    const ofKind = (kind: Kind): AgentRequest[] =>
      requests.filter((one) => one.kind === kind && !one.nonBlocking);
    this.unread = this.kinds.filter((kind) => ofKind(kind).every(({ partial }) => partial));
    const age = asNumber(row.inAttesaApprovazioneDaMs);
    const since =
      asNumber(row.inAttesaApprovazioneDalle) ?? (age === undefined ? 0 : listedAt - age);
    const stamp = `${this.kinds} ${progressOf(row)}`;
    const isSame =
      stamp === this.#stamp &&
      Math.abs(since - this.#approvalSince) <= SAME_START_MS &&
      this.kinds.every((kind) => ofKind(kind).length === 1);
    if (isSame) return;
    this.#stamp = stamp;
    this.#approvalSince = since;
    this.invalidate();
  }

  invalidate(): void {
    this.#changes++;
    this.#changedAt = Date.now();
  }

  catchUp(revision = this.revision): void {
    this.#caughtUp = { at: Date.now(), revision };
  }

  /** Whether its events should be read on: for a request, or for the branch and last message. */
  get isBehind(): boolean {
    const age = Date.now() - (this.#caughtUp?.at ?? 0);
    const isOld = this.eventKinds.some((kind) => age > READ_AGAIN_MS[kind]);
    return isOld || this.#caughtUp?.revision !== this.revision;
  }

  /** Whether a stream has had its chance to show what the events hold. */
  needsExport(isLive: boolean): boolean {
    const { lacksCard } = this;
    if (isLive) return lacksCard;
    const { at = this.#changedAt, revision } = this.#caughtUp ?? {};
    const isLate = Date.now() - this.#changedAt > STREAM_PATIENCE_MS;
    return (
      Date.now() - at > EXPORT_AGAIN_MS || (isLate && (lacksCard || revision !== this.revision))
    );
  }
}
