import { afterEach, beforeEach, vi } from 'vitest';
import { NoordenSimulator } from '@/e2e/servers/noorden/simulator';
import { laggy } from '@/lib/inbox/testing/laggy-network';
import type { Access, Fetch, Host, Watcher } from '@/lib/model/backend';
import type { Options } from '@/lib/model/connection';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { noorden } from '..';

export const url = 'https://noorden.test';

export const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);

export function useFakeClock() {
  beforeEach(() => {
    vi.useFakeTimers({
      now: 1_800_000_000_000,
      toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    });
  });
  afterEach(() => void vi.useRealTimers());
}

export function reach(server: NoordenSimulator): Fetch {
  return (address, { method, body, headers }) =>
    server.handle(new Request(address, { method, body, headers }));
}

/** One watcher on the simulator, without a network. Needs the fake clock. */
export class Bench {
  readonly server = new NoordenSimulator();
  readonly logged: LoggedEvent[] = [];
  readonly settled: string[] = [];
  /** Stands between the watcher and the simulator, to bring faults about. */
  proxy = (address: string, init: RequestInit, forward: Fetch) => forward(address, init);
  secret = this.server.key;
  dormant = false;
  watcher!: Watcher;
  #life = new AbortController();

  constructor(public options: Options = {}) {}

  get access(): Access {
    const defaults = Object.fromEntries(noorden.manifest.fields.map((f) => [f.key, f.default]));
    const options = { ...defaults, ...this.options };
    const alerts = { paused: false, muted: false, alertDelaySeconds: 0 };
    return {
      connection: { id: 'c1', kind: 'noorden', name: 'Team', url, options, ...alerts },
      secret: this.secret,
      fetch: laggy(
        (address, init) => this.proxy(address, init, reach(this.server)),
        () => 1,
      ),
    };
  }

  get cards() {
    return this.watcher.requests();
  }

  session(id: string) {
    return this.watcher.sessions().find((session) => session.id === id);
  }

  /** Starts a watcher that takes over from the one before, as a new worker would. */
  async start() {
    const before: Watcher | undefined = this.watcher;
    const handover: Pick<Host, 'known' | 'memory'> = JSON.parse(
      JSON.stringify({ known: before?.requests() ?? [], memory: before?.memory() }),
    );
    this.#life.abort();
    this.#life = new AbortController();
    this.watcher = noorden.watch({
      ...this.access,
      ...handover,
      signal: this.#life.signal,
      isDormant: () => this.dormant,
      changed() {},
      settled: (_session, _id, decision) => this.settled.push(decision),
      log: (_session, event) => this.logged.push(event),
      loggedUpTo: async () => Math.max(0, ...this.logged.map(({ seq = 0 }) => seq)),
      postFromTab: () => Promise.reject(new Error('Noorden is never answered from a tab.')),
    });
    await pass(300);
  }

  /** Lets the clock run until the promise has resolved. */
  async finish<T>(promise: Promise<T>): Promise<T> {
    await pass(100);
    return promise;
  }
}

/** A started bench with one running session, which has a stream. */
export async function watching(options: Options = {}) {
  const bench = new Bench(options);
  const id = bench.server.addSession({ title: 'Quotes' });
  await bench.start();
  return { bench, server: bench.server, id };
}
