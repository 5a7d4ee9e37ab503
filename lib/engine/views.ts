import type { EndedTurn, RequestSource, WaitingRequest } from '@/lib/model/inbox';
import { turnKey } from '@/lib/model/inbox';
import type { AgentRequest } from '@/lib/model/request';
import type { Session } from '@/lib/model/session';
import { oneLine, tail } from '@/lib/model/text';
import type { CommandSender } from './commands/command-sender';
import type { DriverHost } from './driver-host';
import { fingerprintOf, unreadableCard } from './requests/cards';
import type { Entry } from './requests/entry';
import type { ServerState } from './server-state';
import type { TrackedSession } from './sessions/tracked-session';
import { isAnnounced } from './sessions/turn-endings';

const MAX_REASON = 20_000;

export interface ViewsDeps {
  state: ServerState;
  commands: CommandSender;
  names(): { server: string; agent?: string };
  host(): DriverHost | undefined;
}

/** One server's state in the shapes that pages show. What did not change keeps its identity. */
export class Views {
  #sessions = new WeakMap<TrackedSession, { view: Session; isStreamed: boolean }>();

  constructor(private readonly deps: ViewsDeps) {}

  /** Without arguments, forgets all. */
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
    const { key, replaces, since, sending, failure, unconfirmed } = entry;
    return {
      ...{ key, replaces, since, failure },
      fingerprint: fingerprintOf(entry),
      connectionId: this.deps.state.connectionId,
      request: entry.closedAt ? entry.request : this.present(entry.request),
      source: this.sourceOf(entry),
      sending: sending !== undefined,
      unconfirmed: unconfirmed && !sending ? true : undefined,
    };
  }

  /** Kept on the entry, since its session may be gone before History records it. */
  sourceOf(entry: Entry): RequestSource {
    const { sessionId } = entry.request;
    entry.source = this.#source(sessionId) ?? entry.source;
    return entry.source ?? { ...this.deps.names(), ancestry: [oneLine(sessionId, 200)] };
  }

  turn(session: TrackedSession): EndedTurn | undefined {
    const [view, source] = [this.session(session), this.#source(session.id)];
    if (!view || !source || !isAnnounced(view.state)) return undefined;
    const ref = { connectionId: this.deps.state.connectionId, sessionId: session.id };
    const order = this.deps.commands.latest(session.id);
    const { status, message } = order?.result ?? {};
    return {
      ...ref,
      key: turnKey(ref, String(session.endedAt)),
      ending: view.state,
      startedAt: view.turnStartedAt,
      stillRunning: view.stillRunning ?? [],
      hasWork: this.deps.host()?.driver.work !== undefined && session.info?.recordsWork !== false,
      sending: order !== undefined && !order.result,
      failure: status === 'done' ? undefined : message,
      unconfirmed: status === 'unknown' || undefined,
      endedAt: session.endedAt ?? 0,
      message: session.progress.message || undefined,
      error: view.error,
      source: { ...source, lastMessage: undefined },
      reply: view.commands.find(({ isReply }) => isReply),
    };
  }

  #source(sessionId: string): RequestSource | undefined {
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
