import type { Host, Watcher } from '@/lib/model/backend';
import type { ConnectionStatus } from '@/lib/model/connection';
import { type Frame, SERVER_EVENTS } from '@/lib/model/logged-event';
import { isActive } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { poll } from '@/lib/stream/poller';
import { subscribeSse } from '@/lib/stream/sse';
import { SightTracker } from '../../sight-tracker';
import { answer } from './answer';
import { checkServer } from './check-server';
import { Commander } from './commands';
import { openEnvelope } from './envelope';
import { takeEvent } from './events';
import { type Tracked, UNSEEN_LEFTOVER } from './roster';
import { View } from './view';

/** Heartbeats come every 10 s. */
const IDLE_TIMEOUT_MS = 25_000;
const CHECK_EVERY_MS = 30_000;
const CHECK_IN_DOUBT_MS = 3_000;

function sightOf([doubtful]: Tracked[]): ConnectionStatus {
  if (!doubtful) return { state: 'online' };
  const title = oneLine(doubtful.title ?? doubtful.id, 60);
  const message = `“${title}” may be waiting, but OpenCode cannot list its project's requests. Answer it in OpenCode, or stop it.`;
  return { state: 'offline', problem: { cause: 'server-error', message } };
}

/** OpenCode replays nothing, so each time the stream opens, a check finds what was missed. */
export function watch(host: Host): Watcher {
  const view = new View(host);
  const { api, roster, ledger } = view;
  const status = new SightTracker(host);
  const commander = new Commander(view);
  /** Stands for one unbroken connection. Absent while there is none. */
  let connection: { swept: boolean } | undefined;
  let dropped: { retryAt: number } | undefined;
  let stream = new AbortController();
  let inDoubt = false;

  const poller = poll({
    async check(): Promise<void> {
      const checked = connection;
      if (!checked) return;
      const { doubtful, raced } = await checkServer(view, !checked.swept);
      if (raced) return poller.recheck();
      checked.swept = true;
      inDoubt = doubtful.length > 0;
      if (checked === connection) status.set(sightOf(doubtful));
    },
    intervalMs: () => (inDoubt ? CHECK_IN_DOUBT_MS : CHECK_EVERY_MS),
    isDormant: () => host.isDormant(),
    maxBackoffMs: CHECK_EVERY_MS,
    onError: (error) => status.fail(api.explain(error)),
    signal: host.signal,
  });

  function onOpen(): void {
    connection = { swept: false };
    roster.branches.clear();
    const waiting = new Set(ledger.offered().map(({ sessionId }) => sessionId));
    for (const session of roster.sessions.values()) {
      if (!waiting.has(session.id)) session.abandoned.add(UNSEEN_LEFTOVER);
      session.calls.clear();
      session.endedAt = ledger.now();
      if (dropped && isActive(session.state)) markReconnect(session.id);
    }
    if (dropped) markReconnect(SERVER_EVENTS);
    dropped = undefined;
    poller.recheck();
  }

  function markReconnect(sessionId: string): void {
    host.log(sessionId, { origin: 'reconnect', at: Date.now(), data: '' });
  }

  function onFrame(frame: Frame): void {
    const event = openEnvelope(frame.data);
    // These repeat other events, and make up half of the stream.
    if (event?.type === 'sync') return;
    if (event && !takeEvent(view, event)) poller.recheck();
    host.log(event?.sessionId ?? SERVER_EVENTS, { ...frame, origin: 'live', at: Date.now() });
    if (event?.directory) host.changed('sessions');
  }

  function listen(): void {
    stream.abort();
    stream = new AbortController();
    if (host.signal.aborted) return;
    void subscribeSse(api.client, {
      url: () => api.url('/global/event'),
      idleTimeoutMs: IDLE_TIMEOUT_MS,
      signal: stream.signal,
      onOpen,
      onFrame,
      onDrop(error): void {
        connection = undefined;
        dropped = { retryAt: Date.now() + Math.max(error.retryAfterMs, 1000) };
        status.fail(api.explain(error));
      },
    });
  }

  host.signal.addEventListener('abort', () => stream.abort());
  listen();
  return {
    status: () => status.current,
    requests: () => view.requests(),
    sessions: () => view.sessions(connection !== undefined),
    memory: () => view.memory(),
    answer: (request, given) => answer(view, request, given),
    command: (sessionId, call) => commander.run(sessionId, call),
    // The one stream carries every session, and OpenCode keeps no events to catch up on.
    inspect(): void {},
    refresh(): void {
      if (connection) poller.refresh();
      else if (dropped && Date.now() >= dropped.retryAt) {
        dropped.retryAt = Number.POSITIVE_INFINITY;
        listen();
      }
    },
  };
}
