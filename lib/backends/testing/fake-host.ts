import type { Backend, Fetch, Host } from '@/lib/model/backend';
import type { Options } from '@/lib/model/connection';
import type { LoggedEvent } from '@/lib/model/logged-event';

/** A host that records what a watcher tells it. */
export function fakeHost(
  backend: Backend,
  { url, options, ...overrides }: { url: string; fetch: Fetch; options?: Options } & Partial<Host>,
) {
  const controller = new AbortController();
  const logged: (LoggedEvent & { sessionId: string })[] = [];
  const decisions: { sessionId: string; requestId: string; decision: string }[] = [];
  const defaults = Object.fromEntries(backend.manifest.fields.map((f) => [f.key, f.default]));
  const host: Host = {
    connection: {
      id: 'c1',
      kind: 'test',
      name: 'Desk',
      url,
      paused: false,
      muted: false,
      alertDelaySeconds: 0,
      options: { ...defaults, ...options },
    },
    secret: '',
    signal: controller.signal,
    known: [],
    memory: undefined,
    isDormant: () => false,
    changed() {},
    settled: (sessionId, requestId, decision) => decisions.push({ sessionId, requestId, decision }),
    log: (sessionId, event) => logged.push({ sessionId, ...event }),
    loggedUpTo: async (sessionId) =>
      logged.reduce((top, e) => (e.sessionId === sessionId ? Math.max(top, e.seq ?? 0) : top), 0),
    postFromTab: async () => ({ delivery: 'unsent', reason: 'There is no tab.' }),
    ...overrides,
  };
  return { host, logged, decisions, stop: () => controller.abort() };
}
