import type { RequestSource, SettledRequest, WaitingRequest } from '@/lib/model/inbox';
import type { AgentRequest } from '@/lib/model/request';
import type { Session } from '@/lib/model/session';
import { oneLine, tail } from '@/lib/model/text';
import type { DriverHost } from './driver-host';
import { unreadableCard } from './requests/cards';
import type { Entry } from './requests/entry';
import { decisionOf, takenAnswer } from './requests/outcome';
import { attemptsOf, closedAt } from './requests/request-state';
import type { ServerState } from './server-state';
import type { TrackedSession } from './sessions/tracked-session';
import { latestName } from './turns/turn-state';
import type { TurnDetails } from './turns/waiting-turns';

const MAX_REASON = 20_000;

export interface ViewsDeps {
  state: ServerState;
  isSending(entry: Entry): boolean;
  names(): { server: string; agent?: string };
  host(): DriverHost | undefined;
}

/** One server's state in the shapes that pages show. What did not change keeps its identity. */
export class Views {
  #sessions = new WeakMap<TrackedSession, { view: Session; isStreamed: boolean }>();

  constructor(private readonly deps: ViewsDeps) {}

  /** Without arguments, forgets every session's view. */
  invalidate(sessions?: TrackedSession[]): void {
    if (!sessions) this.#sessions = new WeakMap();
    for (const session of sessions ?? []) this.#sessions.delete(session);
  }

  session(session: TrackedSession): Session | undefined {
    const { state, host } = this.deps;
    const isStreamed = host()?.streams.hears(session.id) ?? false;
    const cached = this.#sessions.get(session);
    const isCurrent =
      cached?.isStreamed === isStreamed &&
      cached.view.state === state.sessions.stateOf(session) &&
      !state.sessions.hasChanged(session);
    if (isCurrent) return cached.view;
    const summary = state.summaryOf(session.id, isStreamed);
    if (!summary) return undefined;
    const commands = orElse(() => host()?.driver.commands(summary)) ?? [];
    const view = { ...summary, agent: summary.agent ?? this.deps.names().agent, commands };
    this.#sessions.set(session, { view, isStreamed });
    return view;
  }

  present(request: AgentRequest): AgentRequest {
    const driver = this.deps.host()?.driver;
    // A card that is not whole has nothing to add to.
    if (!driver?.present || (request.partial && request.unanswerable)) return request;
    return orElse(() => driver.present?.(request)) ?? unreadableCard(request);
  }

  waiting(entry: Entry): WaitingRequest {
    const { key, replaces, since, fingerprint, request, state } = entry;
    const { failure, unconfirmed } = attemptsOf(state);
    const sending = this.deps.isSending(entry);
    return {
      ...{ key, replaces, since, fingerprint, failure, sending },
      connectionId: this.deps.state.connectionId,
      request: closedAt(state) === undefined ? this.present(request) : request,
      source: this.sourceOf(entry),
      unconfirmed: unconfirmed && !sending ? true : undefined,
    };
  }

  settled(entry: Entry): SettledRequest {
    const waiting = this.waiting(entry);
    return { waiting, decision: decisionOf(entry, waiting.source), answer: takenAnswer(entry) };
  }

  sourceOf({ request: { sessionId }, source }: Entry): RequestSource {
    const known = this.source(sessionId) ?? source;
    return known ?? { ...this.deps.names(), ancestry: [oneLine(sessionId, 200)] };
  }

  turn(session: TrackedSession): TurnDetails | undefined {
    const [view, source] = [this.session(session), this.source(session.id)];
    if (!view || !source) return undefined;
    return {
      sessionId: session.id,
      lastTurn: latestName(session.turn),
      startedAt: view.turnStartedAt,
      endedAt: view.turnEndedAt,
      message: session.progress.message || undefined,
      error: view.error,
      stillRunning: view.stillRunning ?? [],
      source: { ...source, lastMessage: undefined },
      isUnattended: session.info?.isUnattended,
      hasWork: this.deps.host()?.driver.work !== undefined && session.info?.recordsWork !== false,
      reply: view.commands.find(({ isReply }) => isReply),
    };
  }

  /** Undefined for a session that the server has not described. */
  source(sessionId: string): RequestSource | undefined {
    const lineage = this.deps.state.sessions.lineage(sessionId);
    const chain = lineage.flatMap((session) => this.session(session) ?? []);
    const own = chain.at(-1);
    if (own?.id !== sessionId) return undefined;
    const { server, agent } = this.deps.names();
    const message = lineage.at(-1)?.progress.message;
    return {
      server,
      agent: lineage.findLast(({ info }) => info?.agent)?.info?.agent ?? agent,
      ancestry: chain.map(({ title }) => title),
      project: chain.findLast(({ project }) => project)?.project,
      branch: chain.findLast(({ branch }) => branch)?.branch,
      lastMessage: message ? tail(message, MAX_REASON) : undefined,
      prompt: chain.find(({ prompt }) => prompt)?.prompt,
      recentCalls: own.recentCalls,
      url: own.url,
      terminal: chain.findLast(({ terminal }) => terminal)?.terminal,
      attendedAt: chain.findLast(({ attendedAt }) => attendedAt)?.attendedAt,
    };
  }
}

/** A driver's throw costs the one card or row that it was about. */
function orElse<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}
