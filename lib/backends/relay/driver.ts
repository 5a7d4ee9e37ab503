import type { Driver, DriverContext, ReportedRequest, Settlement } from '@/lib/engine/driver';
import { reportCard } from '@/lib/engine/report';
import { encodeSegment } from '@/lib/model/address';
import type { Step } from '@/lib/model/decoder';
import { requestFingerprint } from '@/lib/model/fingerprint';
import type { AgentRequest, Answer, RequestRef } from '@/lib/model/request';
import type { SessionInfo } from '@/lib/model/session';
import {
  HEARTBEAT_MS,
  type Outcome,
  type RelayEvent,
  type RelaySession,
} from '@/lib/protocol/relay';
import { subscribeWebSocket } from '@/lib/stream/websocket';
import { deliver } from './answers';
import { RelayApi } from './api';
import { type Abilities, commandsFor } from './commands';
import { sessionInfoOf } from './decoder';
import { findMessage } from './find-message';
import { pairingNotices, versionNotice } from './notices';

/** The stream tells of every change. A check only makes up for what went wrong. */
const CHECK_MS = 30_000;
/** A refused connection on loopback costs nothing, and a relay that is back may hold requests. */
const MAX_BACKOFF_MS = 5_000;

/** A relay that has restarted cannot say what became of a request. */
const FORGOTTEN: Outcome = { resolution: 'unknown' };

function reported(request: AgentRequest): ReportedRequest {
  return { ...reportCard(request), hasUniqueId: true };
}

/** What the relay's list of sessions would say of a turn that these steps start or end. */
function turnInfoOf(steps: Step[], time: number | undefined): SessionInfo {
  const turn = steps.findLast(({ kind }) => kind === 'turn');
  if (turn?.action === 'start') return { turnStartedAt: time };
  return turn?.action === 'end' ? { lastTurn: turn.id, turnEndedAt: time } : {};
}

export function connect(context: DriverContext): Driver<RelayEvent> {
  const api = new RelayApi(context, context.signal);
  const abilities = new Map<string, Abilities>();
  /** The agents that the last check was still waiting to see. */
  let unseenAgents: string[] = [];

  function noteAbilities({ id, accepts, consequences }: RelaySession): void {
    const known = abilities.get(id);
    abilities.set(id, {
      accepts: accepts ?? known?.accepts,
      consequences: consequences ?? known?.consequences,
    });
  }

  /** An earlier answer of this browser's may have won, so only `sent` can prove to be the one. */
  function settlement({ sessionId, id }: RequestRef, outcome?: Outcome, sent?: Answer): Settlement {
    const { resolution, answer } = outcome ?? FORGOTTEN;
    const ours =
      outcome && answer?.browserId === api.browserId && sent && answer.choiceId === sent.choiceId;
    return { sessionId, id, resolution, ours };
  }

  return {
    maxBackoffMs: MAX_BACKOFF_MS,

    async snapshot() {
      const state = await api.state();
      const { startedAt, sessions, closed = [], requests, browsers, problems, about } = state;
      const all = [...sessions, ...closed];
      const { agents = [], version } = about ?? {};
      const mismatch = versionNotice(version);
      unseenAgents = agents.filter(({ isSeen }) => !isSeen).map(({ name }) => name);
      const listed = new Set(requests.map(({ id }) => id));
      const lost = context
        .requests()
        .filter(({ id, askedAt = 0 }) => askedAt < startedAt && !listed.has(id));
      for (const id of abilities.keys()) if (!context.session(id)) abilities.delete(id);
      for (const session of all) noteAbilities(session);
      return {
        // A relay that has restarted names no queue, and the one that we knew has gone.
        sessions: all.map((session) => sessionInfoOf({ queue: [], ...session })),
        listed: sessions.map(({ id }) => id),
        requests: requests.map(reported),
        settled: lost.map((request) => settlement(request)),
        covers: [{}],
        blindSpot: problems[0] ? { cause: 'server-error', message: problems[0] } : undefined,
        notices: pairingNotices(browsers, api.browserId).concat(mismatch ?? []),
        setup: { agents, advice: mismatch?.text },
        nextCheckMs: CHECK_MS,
      };
    },

    async checkRequest(request, sent) {
      const state = await api.requestState(request.id);
      if (!state.isWaiting) return { settled: [settlement(request, state.outcome, sent)] };
      // A request that was closed here can wait again under its id, once the relay has restarted.
      return { recheck: !context.requests(request.sessionId).some(({ id }) => id === request.id) };
    },

    streams: () => [
      {
        key: 'events',
        origin: api.origin.origin,
        subscribe: (listener) =>
          subscribeWebSocket(
            {
              url: api.url('events').href.replace(/^http/, 'ws'),
              protocols: () => api.socketProtocols(),
              idleTimeoutMs: HEARTBEAT_MS * 2.5,
            },
            listener,
          ),
      },
    ],

    onEvent({ payload }, { sessionId }) {
      // A frame that cannot be read may have held a request.
      if (!payload) return { recheck: true };
      const { session, steps, time, request, settled, recheck } = payload;
      if (session) noteAbilities(session);
      return {
        // The activity that a check found is past, and the engine reads the new one from the steps.
        sessions: steps &&
          context.session(sessionId) && [
            { id: sessionId, activity: '', ...turnInfoOf(steps, time) },
          ],
        requests: request && [reported(request)],
        settled: settled && [settlement({ sessionId, id: settled.id }, settled)],
        recheck: recheck || unseenAgents.includes(session?.agent ?? ''),
      };
    },

    // The relay may hold a newer version of the request, which the fingerprint lets it notice.
    respond: (request, { choiceId, note, replies, values }) =>
      deliver(context, api, {
        sessionId: request.sessionId,
        path: `requests/${encodeSegment(request.id)}/answer`,
        body: { choiceId, note, replies, values, fingerprint: requestFingerprint(request) },
      }),

    commands: ({ id, state }) => commandsFor(state, abilities.get(id)),

    findMessage: async (sessionId, text, after) =>
      findMessage(await api.state(), sessionId, text, after),

    async record(sessionId, range) {
      const page = await api.history(sessionId, range);
      const entries = page?.entries.map(({ position, event }) => ({
        position,
        frame: event && { data: JSON.stringify({ sessionId, ...event }) },
      }));
      return page && entries && { ...page, entries };
    },

    work: (turn) => api.work(turn),

    presence: (isLooking) => api.presence(isLooking),

    command: (sessionId, call) =>
      deliver(context, api, { sessionId, path: 'commands', body: { sessionId, ...call } }),
  };
}
