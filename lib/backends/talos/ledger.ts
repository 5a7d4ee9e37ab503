import type { AgentRequest } from '@/lib/model/request';
import type { Kind } from './events/event';

/** Enough to outlast any reply or event still on its way. */
const SETTLED_KEPT = 64;

/**
 * The requests that one session waits on. Events, list replies and reads race each other, so each
 * read carries the `moment` at which it was asked for: it may close only what was known before
 * then, and reopen only what was settled before then.
 */
export class Ledger {
  readonly #open = new Map<string, { request: AgentRequest; knownAt: number }>();
  readonly #settled = new Map<string, { kind: AgentRequest['kind']; at: number }>();
  /** By kind, when the latest read that told the whole truth was asked for. */
  readonly #readAt = new Map<AgentRequest['kind'], number>();

  constructor(
    private readonly moment: () => number,
    known: AgentRequest[],
  ) {
    for (const request of known) this.#open.set(request.id, { request, knownAt: 0 });
  }

  requests(kind?: Kind): AgentRequest[] {
    const all = [...this.#open.values()].map(({ request }) => request);
    return kind ? all.filter((request) => request.kind === kind) : all;
  }

  isSettled(id: string): boolean {
    return this.#settled.has(id);
  }

  /** Whether a request of this kind was settled since, which makes a flag read then useless. */
  settledSince(kind: Kind, askedAt: number): boolean {
    return [...this.#settled.values()].some((entry) => entry.kind === kind && entry.at > askedAt);
  }

  /** TALOS can announce an answer and then fail to save it, so only a later read makes it final. */
  mayReopen({ id, kind }: AgentRequest): boolean {
    return (this.#readAt.get(kind) ?? 0) <= (this.#settled.get(id)?.at ?? 0);
  }

  /** A live event. A stream can lag behind the list, so it cannot reopen anything. */
  announce(request: AgentRequest): void {
    if (this.#settled.has(request.id) || this.#open.has(request.id)) return;
    for (const { id, partial } of this.requests(request.kind as Kind))
      if (partial) this.#open.delete(id);
    this.#open.set(request.id, { request, knownAt: this.moment() });
  }

  /** Counts a request that is flagged but not yet read, unless one of its kind counts already. */
  hold(standIn: AgentRequest): void {
    if (this.requests(standIn.kind as Kind).length > 0) return;
    this.#open.set(standIn.id, { request: standIn, knownAt: this.moment() });
  }

  settle(kind: Kind, id: string): void {
    // Hearing of the same settling twice must not make it look more recent.
    if (!this.#open.delete(id) && this.#settled.has(id)) return;
    this.#remember(kind, id, this.moment());
  }

  /** Takes a read that found this request of its kind, or none. Returns whether anything changed. */
  read(kind: Kind, request: AgentRequest | undefined, askedAt: number): boolean {
    if (askedAt < (this.#readAt.get(kind) ?? 0)) return false;
    this.#readAt.set(kind, askedAt);
    let changed = false;
    for (const [id, entry] of this.#open) {
      if (entry.request.kind !== kind || id === request?.id) continue;
      const replaced = request && entry.request.partial;
      if (entry.knownAt > askedAt && !replaced) continue;
      this.#open.delete(id);
      // Dated before this read, which thereby confirms it.
      this.#remember(kind, id, askedAt - 1);
      changed = true;
    }
    if (!request || (this.#settled.get(request.id)?.at ?? 0) > askedAt) return changed;
    this.#settled.delete(request.id);
    this.#open.set(request.id, {
      request,
      knownAt: this.#open.get(request.id)?.knownAt ?? this.moment(),
    });
    return true;
  }

  #remember(kind: Kind, id: string, at: number): void {
    this.#settled.set(id, { kind, at });
    const [oldest] = this.#settled.keys();
    if (oldest !== undefined && this.#settled.size > SETTLED_KEPT) this.#settled.delete(oldest);
  }
}
