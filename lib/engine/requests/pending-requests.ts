import { requestKey } from '@/lib/model/inbox';
import type { AgentRequest, RequestRef } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import type { ReportedRequest, Settlement, Update } from '../driver';
import type { LogicalClock } from '../logical-clock';
import { measure, placeholderCard, unreadableCard } from './cards';
import { ClosedRequests } from './closed-requests';
import { advance, type Card, type Entry, isPlaceholder } from './entry';
import type { RequestEvent } from './request-state';
import { matcherOf } from './scope';

type Slot = Pick<AgentRequest, 'sessionId' | 'kind'>;

/**
 * The requests that wait on one server. Reads and events race, so each is ordered by logical time:
 * a read may close only what was known before it began, and open only what was not closed since.
 */
export class PendingRequests {
  readonly closed = new ClosedRequests();
  /** By session, then by id. */
  readonly #open = new Map<string, Map<string, Entry>>();
  /** What newer reads and events covered, for as long as an older read is under way. */
  #coverage: { at: number; covers(request: AgentRequest): boolean }[] = [];

  constructor(
    private readonly connectionId: string,
    private readonly clock: LogicalClock,
    private readonly isDismissed: (key: string) => boolean,
    private readonly onChange: () => void,
  ) {}

  all(): Entry[] {
    const entries: Entry[] = [];
    for (const session of this.#open.values()) entries.push(...session.values());
    return entries;
  }

  inSession(sessionId: string): Entry[] {
    return [...(this.#open.get(sessionId)?.values() ?? [])];
  }

  get({ sessionId, id }: RequestRef): Entry | undefined {
    return this.#open.get(sessionId)?.get(id);
  }

  /**
   * Applies what a read that began at `readAt` found or, without that, what an event said.
   * Returns the requests that it could not believe, which only a new read can settle.
   */
  apply(update: Update, readAt?: number): AgentRequest[] {
    const doubted: AgentRequest[] = [];
    const listed = new Set<Entry>();
    for (const settlement of update.settled ?? []) this.settle(settlement);
    for (const reported of update.requests ?? []) {
      const { id } = reported;
      if (id === undefined) {
        for (const entry of this.#reportSlot(reported, readAt)) listed.add(entry);
        continue;
      }
      const card = this.#readCard({ ...reported, id });
      if (card.request.nonBlocking && this.isDismissed(requestKey(this.connectionId, card.request)))
        continue;
      const entry = this.#report(card, reported.hasUniqueId ?? false, readAt);
      if (entry) listed.add(entry);
      else doubted.push(card.request);
    }
    if (update.covers?.length)
      this.#closeUnlisted(matcherOf(update.covers), listed, readAt ?? this.clock.tick());
    for (const sessionId of update.removed ?? [])
      for (const entry of this.inSession(sessionId)) this.remove(entry);
    return doubted;
  }

  settle({ sessionId, id, resolution, ours }: Settlement): void {
    const ref = { sessionId, id };
    const entry = this.get(ref) ?? this.closed.entry(ref);
    if (entry) this.close(entry, { type: 'close', at: Date.now(), resolution, ours });
    else if (!this.closed.tombstone(ref))
      this.closed.remember({ ...ref, closedAt: this.clock.tick() });
  }

  /** Ends a request, or adds to what is known of how it ended. */
  close(entry: Entry, how: RequestEvent = { type: 'close', at: Date.now() }): void {
    const hasRow = !isPlaceholder(entry);
    advance(entry, how);
    if (!this.remove(entry)) return;
    const { key, request } = entry;
    const { sessionId, id, kind } = request;
    this.closed.remember({
      ...{ sessionId, id, kind, key, closedAt: this.clock.tick() },
      fingerprint: wholeFingerprintOf(entry),
    });
    if (hasRow) this.closed.unrecorded.add(entry);
  }

  /** Drops an open request without a row in History. */
  remove(entry: Entry): boolean {
    const { sessionId, id } = entry.request;
    const session = this.#open.get(sessionId);
    if (session?.get(id) !== entry) return false;
    session.delete(id);
    if (session.size === 0) this.#open.delete(sessionId);
    this.onChange();
    return true;
  }

  add(entry: Entry): Entry {
    const { sessionId, id } = entry.request;
    this.#open.set(sessionId, (this.#open.get(sessionId) ?? new Map()).set(id, entry));
    this.onChange();
    return entry;
  }

  /** Has a session's placeholders say why they are still placeholders. */
  explainPlaceholders(sessionId: string, failure: string): void {
    for (const entry of this.inSession(sessionId).filter(isPlaceholder)) {
      entry.request = placeholderCard(entry.request, failure);
      this.onChange();
    }
  }

  #closeUnlisted(covers: (request: AgentRequest) => boolean, listed: Set<Entry>, at: number): void {
    for (const entry of this.all()) {
      if (entry.knownAt < at && !listed.has(entry) && covers(entry.request)) this.close(entry);
    }
    const oldest = this.clock.oldestRead();
    this.#coverage = [...this.#coverage, { at, covers }].filter((newer) => newer.at > oldest);
  }

  #readCard(reported: ReportedRequest & RequestRef): Card {
    const [known, request] = [this.get(reported), reported.card ?? unreadableCard(reported)];
    try {
      return known && sameJson(known.request, request) ? cardOf(known) : measure(request);
    } catch (error) {
      if (!known) console.warn('A request could not be read.', error);
      return measure(unreadableCard(reported));
    }
  }

  #inSlot({ sessionId, kind }: Slot): Entry[] {
    return this.inSession(sessionId).filter(
      ({ request }) => request.kind === kind && !request.nonBlocking,
    );
  }

  #reportSlot({ sessionId, kind }: Slot, readAt = Number.POSITIVE_INFINITY): Entry[] {
    const known = this.#inSlot({ sessionId, kind });
    if (known.length > 0) return known;
    const closedSince = this.closed.tombstones.some(
      (old) => old.closedAt > readAt && old.sessionId === sessionId && (old.kind ?? kind) === kind,
    );
    if (closedSince) return [];
    // Each placeholder has an id of its own, so that the session's next one alerts again.
    const card = measure(placeholderCard({ sessionId, kind, id: `unread-${kind}-${Date.now()}` }));
    return [this.add({ ...this.#newEntry(card), state: { phase: 'placeholder' } })];
  }

  /** The open entry for a reported request, or nothing if the report is older than what we know. */
  #report(card: Card, hasUniqueId: boolean, readAt?: number): Entry | undefined {
    const { request } = card;
    const known = this.get(request);
    if (known && !isReplacedBy(wholeFingerprintOf(known), card)) return this.#refresh(known, card);
    if (known && readAt !== undefined && readAt < known.knownAt) return known;
    if (known && hasUniqueId) {
      known.knownAt = this.clock.tick();
      return this.#refresh(known, card);
    }
    if (known) this.close(known);

    const old = this.closed.tombstone(request);
    const reusesId = !hasUniqueId && isReplacedBy(old?.fingerprint, card);
    // Only a read that began after the closing can undo it: a stream may be behind.
    if (old && !known && (readAt === undefined ? !reusesId : readAt < old.closedAt))
      return undefined;
    const placeholder = request.nonBlocking ? undefined : this.#inSlot(request).find(isPlaceholder);
    if (!placeholder && !known && this.#isOvertaken(request, readAt)) return undefined;

    const reopened = reusesId ? undefined : this.closed.entry(request);
    this.closed.forget(request);
    if (placeholder) this.remove(placeholder);
    if (reopened?.state.phase === 'closed') {
      this.closed.unrecorded.delete(reopened);
      advance(reopened, { type: 'reopen' });
      this.add(Object.assign(reopened, { knownAt: this.clock.tick() }));
      return this.#refresh(reopened, card);
    }
    const entry = this.#newEntry(card, reusesId ? `#${card.fingerprint.slice(0, 8)}` : '');
    if (placeholder) {
      entry.replaces = placeholder.key;
      entry.since = Math.min(entry.since, placeholder.since);
    }
    return this.add(entry);
  }

  #isOvertaken(request: AgentRequest, readAt = Number.POSITIVE_INFINITY): boolean {
    return this.#coverage.some(({ at, covers }) => at > readAt && covers(request));
  }

  #refresh(entry: Entry, card: Card): Entry {
    if (card.request === entry.request || (!card.isComplete && entry.isComplete)) return entry;
    Object.assign(entry, card);
    entry.since = Math.min(entry.since, card.request.askedAt ?? entry.since);
    this.onChange();
    return entry;
  }

  #newEntry(card: Card, suffix = ''): Entry {
    const { request } = card;
    const key = requestKey(this.connectionId, request) + suffix;
    // A server's clock may run ahead of ours.
    const since = Math.min(request.askedAt ?? Number.POSITIVE_INFINITY, Date.now());
    return { ...card, key, since, state: { phase: 'waiting' }, knownAt: this.clock.tick() };
  }
}

function cardOf({ request, fingerprint, size, isComplete }: Entry): Card {
  return { request, fingerprint, size, isComplete };
}

function wholeFingerprintOf(card: Card): string | undefined {
  return card.isComplete ? card.fingerprint : undefined;
}

function isReplacedBy(fingerprint: string | undefined, card: Card): boolean {
  return fingerprint !== undefined && card.isComplete && card.fingerprint !== fingerprint;
}
