import {
  type Decision,
  type RequestSource,
  requestKey,
  type WaitingRequest,
} from '@/lib/model/inbox';
import type { AgentRequest } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import { gist, withoutBulk } from './request-gist';

/** One request, from when we learn of it until it is settled for good. */
export interface Ticket extends Omit<WaitingRequest, 'source'> {
  source?: RequestSource;
  /** When the backend stopped listing it. */
  closedAt?: number;
  verdict?: Pick<Decision, 'decision' | 'where'>;
}

/** What we know about one server's requests that the server does not. */
export class Tickets {
  readonly #byKey = new Map<string, Ticket>();

  constructor(
    private readonly connectionId: string,
    saved: Ticket[],
  ) {
    for (const ticket of saved) {
      const failure = ticket.sending
        ? 'The extension restarted while sending. If this card stays, the answer did not arrive.'
        : ticket.failure;
      this.#byKey.set(ticket.key, { ...ticket, sending: false, failure });
    }
  }

  /** Open or closed. */
  find(sessionId: string, id: string): Ticket | undefined {
    return this.#byKey.get(requestKey(this.connectionId, { sessionId, id }));
  }

  open(): Ticket[] {
    return [...this.#byKey.values()].filter((ticket) => ticket.closedAt === undefined);
  }

  /** Makes the open tickets match what the backend reports. */
  match(requests: AgentRequest[]): void {
    const { connectionId } = this;
    const now = Date.now();
    const listed = new Map(requests.map((request) => [requestKey(connectionId, request), request]));
    for (const ticket of this.#byKey.values()) if (!listed.has(ticket.key)) ticket.closedAt ??= now;
    for (const [key, request] of listed) {
      const ticket = this.#byKey.get(key);
      // A server's clock may run ahead of ours.
      const since = Math.min(request.askedAt ?? now, now);
      if (!ticket) this.#byKey.set(key, { key, connectionId, request, since, sending: false });
      else if (ticket.closedAt === undefined)
        Object.assign(ticket, { request, since: Math.min(since, ticket.since) });
      else Object.assign(ticket, { request, closedAt: undefined, verdict: undefined });
    }
  }

  /** Removes the closed tickets that cannot come back, and says how each ended. */
  takeSettled(
    mayReopen: (request: AgentRequest) => boolean,
    sourceOf: (ticket: Ticket) => RequestSource,
  ): Decision[] {
    const tickets = [...this.#byKey.values()];
    // Until an answer's reply is in, we cannot tell whose answer closed its session's requests.
    const answering = new Set(tickets.filter((t) => t.sending).map((t) => t.request.sessionId));
    const decisions: Decision[] = [];
    for (const ticket of tickets) {
      const { key, request, closedAt, verdict } = ticket;
      if (closedAt === undefined || answering.has(request.sessionId) || mayReopen(request))
        continue;
      this.#byKey.delete(key);
      // A stand-in for a request not yet read gives way to the real one; nothing was decided.
      if (request.partial && request.details.length === 0) continue;
      const { server, ancestry } = sourceOf(ticket);
      decisions.push({
        key,
        server,
        session: oneLine(ancestry.join(' › '), 200),
        kind: request.kind,
        asked: oneLine(gist(request), 500),
        ...(verdict ?? { decision: 'No longer waiting', where: 'elsewhere' }),
        settledAt: closedAt,
        waitedMs: closedAt - ticket.since,
      });
    }
    return decisions;
  }

  save(): Ticket[] {
    return [...this.#byKey.values()].map((ticket) => ({
      ...ticket,
      request: withoutBulk(ticket.request),
    }));
  }
}
