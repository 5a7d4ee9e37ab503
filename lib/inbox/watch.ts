import type { Watcher } from '@/lib/model/backend';
import type { Cause, Connection, ConnectionStatus } from '@/lib/model/connection';
import type { ConnectionView, RequestSource, WaitingRequest } from '@/lib/model/inbox';
import { SERVER_EVENTS } from '@/lib/model/logged-event';
import type { Answer, SendResult } from '@/lib/model/request';
import type { Session } from '@/lib/model/session';
import type { ResolvedConnection } from './resolve-connection';
import { type SavedBook, SessionBook } from './session-book';
import type { Surroundings } from './surroundings';
import { type Ticket, Tickets } from './tickets';

/** A server that is simply not running gives these. */
const ABSENT: ReadonlySet<Cause> = new Set(['unreachable', 'timeout']);

const WHOLE_SERVER = { id: SERVER_EVENTS, title: 'Server events' };

export interface SavedWatch {
  status: ConnectionStatus;
  tickets: Ticket[];
  book: SavedBook;
}

/** One connection: its backend's watcher, and what we add to the watcher's reports. */
export class Watch {
  readonly book: SessionBook;
  readonly tickets: Tickets;
  readonly watcher?: Watcher;
  connection: Connection;
  readonly #controller = new AbortController();
  #status: ConnectionStatus;
  #matchQueued = false;
  #sessionsStale = true;
  #ended: Session[] = [];

  constructor(
    resolved: ResolvedConnection,
    private readonly around: Surroundings,
    saved?: SavedWatch,
    memory?: unknown,
  ) {
    const { connection } = resolved;
    const kept = connection.paused ? undefined : saved;
    this.connection = connection;
    this.book = new SessionBook(kept?.book);
    this.tickets = new Tickets(connection.id, kept?.tickets ?? []);
    // The worker restarts all day. Showing the last status until the first check avoids a flicker.
    this.#status = kept && kept.status.state !== 'paused' ? kept.status : { state: 'connecting' };
    if (connection.paused) this.#status = { state: 'paused' };
    else if (resolved.problem) this.#status = { state: 'offline', problem: resolved.problem };
    else {
      this.watcher = resolved.backend.watch({
        connection,
        secret: resolved.secret,
        memory,
        known: this.tickets.open().map(({ request }) => request),
        signal: this.#controller.signal,
        fetch: around.fetch,
        postFromTab: around.postFromTab,
        isDormant: around.isDormant,
        changed: (what) => this.#changed(what),
        settled: (sessionId, id, decision) => {
          const ticket = this.tickets.find(sessionId, id);
          if (ticket) ticket.verdict ??= { decision, where: 'elsewhere' };
        },
        log: (sessionId, event) => around.log.append(connection.id, sessionId, event),
        loggedUpTo: (sessionId) => around.log.lastSeq({ connectionId: connection.id, sessionId }),
      });
    }
  }

  stop(): void {
    this.#controller.abort();
  }

  /** Whether something runs or waits on a server that we can see. */
  isBusy(): boolean {
    this.readSessions();
    return this.#status.state === 'online' && this.#hadWork();
  }

  view(): ConnectionView {
    const { id, kind, name, url } = this.connection;
    const status = this.#status;
    const alarming = 'problem' in status && (!ABSENT.has(status.problem.cause) || this.#hadWork());
    return { id, kind, name, url, status, alarming };
  }

  waiting(): WaitingRequest[] {
    return this.tickets.open().map((ticket) => {
      const { key, connectionId, request, since, sending, failure } = ticket;
      return {
        key,
        connectionId,
        request,
        since,
        sending,
        failure,
        source: this.#sourceOf(ticket),
      };
    });
  }

  /** Catches up on all that is not urgent, and returns the sessions that ended since last time. */
  review(): Session[] {
    this.readSessions();
    const decisions = this.tickets.takeSettled(
      (request) => this.watcher?.mayReopen?.(request) ?? false,
      (ticket) => this.#sourceOf(ticket),
    );
    if (decisions.length > 0) this.around.onSettled(decisions);
    return this.#ended.splice(0);
  }

  readSessions(): void {
    if (!this.watcher || !this.#sessionsStale) return;
    this.#sessionsStale = false;
    const sessions = this.watcher.sessions();
    this.#ended.push(...this.book.update(sessions, this.watcher.status().state === 'online'));
    const { id: connectionId, kind, name: server } = this.connection;
    for (const { id: sessionId, title } of [...sessions, WHOLE_SERVER]) {
      this.around.log.label({ connectionId, sessionId }, { kind, server, title });
    }
  }

  async answer(ticket: Ticket, answer: Answer): Promise<SendResult> {
    const { request } = ticket;
    if (ticket.sending) return { status: 'failed', message: 'An answer is already on its way.' };
    const choice = request.choices.find(({ id }) => id === answer.choiceId);
    const refuse = (message: string): SendResult =>
      this.#conclude(ticket, { status: 'failed', message });
    if (!this.watcher) return refuse('This server cannot be reached. Check it in Settings.');
    if (!choice) return refuse('That choice is no longer on offer. Nothing was sent.');
    const others = choice.alsoSettles ?? [];
    if (others.some((id) => !answer.alsoSettles?.includes(id))) {
      return refuse(
        'Nothing was sent: this choice would now also settle a request that you had not seen.',
      );
    }

    Object.assign(ticket, { sending: true, failure: undefined });
    this.around.onChange('requests');
    const outcome = await this.watcher.answer(request, answer);
    ticket.sending = false;
    this.#match();
    for (const id of outcome.status === 'done' ? [request.id, ...others] : []) {
      const settled = this.tickets.find(request.sessionId, id);
      if (settled) settled.verdict = { decision: choice.label, where: 'here' };
    }
    return this.#conclude(ticket, outcome);
  }

  save(): SavedWatch {
    return { status: this.#status, tickets: this.tickets.save(), book: this.book.save() };
  }

  #conclude(ticket: Ticket, outcome: SendResult): SendResult {
    ticket.failure = outcome.status === 'failed' ? outcome.message : undefined;
    this.around.onChange('requests');
    return outcome;
  }

  #hadWork(): boolean {
    return this.book.hasActive || this.tickets.open().length > 0;
  }

  #sourceOf(ticket: Ticket): RequestSource {
    const server = this.connection.name;
    const { sessionId } = ticket.request;
    ticket.source = this.book.source(server, sessionId) ?? ticket.source;
    return ticket.source ?? { server, ancestry: [sessionId] };
  }

  #changed(what: 'requests' | 'sessions'): void {
    if (this.#controller.signal.aborted) return;
    this.#sessionsStale = true;
    if (what === 'sessions') {
      this.around.onChange(what);
    } else if (!this.#matchQueued) {
      // A microtask, so that all the requests in one network chunk make one change.
      this.#matchQueued = true;
      queueMicrotask(() => {
        this.#matchQueued = false;
        this.#match();
        this.around.onChange(what);
      });
    }
  }

  #match(): void {
    if (!this.watcher) return;
    const status = this.watcher.status();
    if (status.state !== 'connecting') this.#status = status;
    this.tickets.match(this.watcher.requests());
  }
}
