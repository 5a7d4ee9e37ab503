import type { Host } from '@/lib/model/backend';
import type { AgentRequest } from '@/lib/model/request';
import { type Ask, requestOf, type Wire, wireOf } from './asks';
import type { Call } from './calls';

const MAX_CLOSED = 1000;
export const WITHDRAWN = 'Withdrawn';

interface Entry {
  request: AgentRequest;
  /** Absent on a request that an earlier worker handed over. */
  ask?: Ask;
  openedAt: number;
  /** False for one that we heard of but that may belong to a stopped turn. */
  offered: boolean;
}

/** The requests that wait. OpenCode never reopens one, so a closed id stays closed. */
export class Ledger {
  readonly #entries = new Map<string, Entry>();
  readonly #closed: Map<string, string>;
  #clock = 0;

  constructor(
    private readonly host: Host,
    closed: string[],
  ) {
    this.#closed = new Map(closed.map((id) => [id, WITHDRAWN]));
    for (const request of host.known) {
      this.#entries.set(request.id, { request, openedAt: 0, offered: true });
    }
  }

  /** A moment, to order events against the reads that race with them. */
  now(): number {
    return ++this.#clock;
  }

  offered(): AgentRequest[] {
    return [...this.#entries.values()].flatMap((entry) => (entry.offered ? [entry.request] : []));
  }

  /** Offered or not. With `before`, only those that we knew of by then. */
  held(before = Number.POSITIVE_INFINITY): Wire[] {
    const entries = [...this.#entries.values()].filter(({ openedAt }) => openedAt < before);
    return entries.map(({ request }) => wireOf(request));
  }

  isOffered(id: string): boolean {
    return this.#entries.get(id)?.offered ?? false;
  }

  /** How a request ended, if it has. */
  decision(id: string): string | undefined {
    return this.#closed.get(id);
  }

  closedIds(): string[] {
    return [...this.#closed.keys()];
  }

  hold(ask: Ask): void {
    if (this.#closed.has(ask.id) || this.#entries.get(ask.id)?.ask) return;
    const fresh = { request: requestOf(ask, undefined), openedAt: this.now(), offered: false };
    this.#entries.set(ask.id, { ...fresh, ...this.#entries.get(ask.id), ask });
  }

  /** Puts a held request before the person, or completes its card with its call's input. */
  offer(id: string, call: Call | undefined): void {
    const entry = this.#entries.get(id);
    if (!entry || (entry.offered && !call?.input)) return;
    const askedAt = entry.offered ? entry.request.askedAt : call?.startedAt;
    if (entry.ask) entry.request = { ...requestOf(entry.ask, call), askedAt };
    entry.offered = true;
    this.host.changed('requests');
  }

  close(id: string, decision: string): void {
    const entry = this.#entries.get(id);
    if (!this.#closed.has(id)) this.#closed.set(id, decision);
    if (this.#closed.size > MAX_CLOSED) this.#closed.delete(this.#closed.keys().next().value ?? '');
    if (entry?.offered) this.host.settled(entry.request.sessionId, id, decision);
    this.#entries.delete(id);
    if (entry?.offered) this.host.changed('requests');
  }
}
