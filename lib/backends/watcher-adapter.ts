import type { EngineDeps } from '@/lib/engine/deps';
import type { Backend, DriverContext, Update } from '@/lib/engine/driver';
import type { Backend as WatcherBackend } from '@/lib/model/backend';
import type { AgentRequest } from '@/lib/model/request';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import { ServerError } from '@/lib/stream/server-error';
import { sleep } from '@/lib/stream/timing';

type Context = DriverContext & {
  legacy: { deps: EngineDeps; apply(update: Update): void; recheck(): void };
};

/** Runs a backend that has not yet moved onto the engine. */
export function asBackend(old: Backend | WatcherBackend): Backend {
  if (!('watch' in old)) return old;
  return {
    manifest: old.manifest,
    decoder: old.decoder,
    async test(access) {
      const problem = await old.test(access);
      if (problem) throw new ServerError(problem.cause, problem.message);
    },
    connect(given) {
      const context = given as Context;
      const { deps, apply, recheck } = context.legacy;
      const connectionId = context.connection.id;
      const isPlaceholder = (request: AgentRequest) => request.partial && !request.details.length;
      let queued = false;
      let watched = '';
      const watcher = old.watch({
        ...context,
        known: context.requests().filter((request) => !request.id.startsWith('unread-')),
        memory: context.checkpoint,
        isDormant: deps.isDormant,
        changed(what) {
          if (queued) return;
          queued = true;
          void (what === 'requests' ? Promise.resolve() : sleep(0, context.signal)).then(() => {
            queued = false;
            if (!context.signal.aborted) recheck();
          });
        },
        settled(sessionId, id, text) {
          const [resolution] = Object.entries(RESOLUTION_TEXT).find(([, t]) => t === text) ?? [];
          apply({ settled: [{ sessionId, id, resolution: resolution as Resolution }] });
        },
        log: (sessionId, event) => deps.log.append(connectionId, sessionId, event),
        loggedUpTo: (sessionId) => deps.log.lastSeq({ connectionId, sessionId }),
        async postFromTab(post, path) {
          const reply = await deps.postFromTab(post, path);
          if (reply.result === 'replied')
            return { delivery: 'replied', status: reply.status, body: reply.text };
          return {
            delivery: reply.result === 'unknown' ? 'unknown' : 'unsent',
            reason: reply.message,
          };
        },
      });
      const requests = (): Update => ({
        covers: () => true,
        requests: watcher.requests().map((request) => {
          const { sessionId, kind, id } = request;
          return isPlaceholder(request)
            ? { sessionId, kind }
            : { sessionId, kind, id, card: () => request };
        }),
      });
      return {
        maxBackoffMs: 500,
        async snapshot() {
          if (deps.isDormant()) watcher.refresh();
          while (watcher.status().state === 'connecting' && !context.signal.aborted)
            await sleep(10, context.signal);
          const status = watcher.status();
          const sessions = watcher.sessions();
          const ids = new Set(sessions.map(({ id }) => id));
          return {
            ...requests(),
            nextCheckMs: 1_000,
            blindSpot: 'problem' in status ? status.problem : undefined,
            hasSession: (id) => ids.has(id),
            sessions: sessions.map(({ state, facts = [], commands, ...rest }) => ({
              ...rest,
              state: state === 'waiting' ? 'running' : state,
              facts: Object.fromEntries(facts.map(({ label, value }) => [label, value])),
            })),
          };
        },
        streams() {
          if (watched !== String(context.watched())) watcher.inspect(context.watched());
          watched = String(context.watched());
          return [];
        },
        checkRequest: async () => requests(),
        async respond(request, answer) {
          const { status, message = '' } = await watcher.answer(request, answer);
          if (status === 'done') return { result: 'accepted', message: message || undefined };
          return { result: status === 'gone' ? 'already-settled' : 'refused', message };
        },
        commands: ({ id }) =>
          watcher.sessions().find((session) => session.id === id)?.commands ?? [],
        async command(sessionId, call) {
          const { status, message = '' } = await watcher.command(sessionId, call);
          return { result: status === 'done' ? 'accepted' : 'refused', message };
        },
        checkpoint: () => watcher.memory(),
      };
    },
  };
}
