import { setMaxListeners } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import type { Backend } from '@/lib/engine/driver';
import type { PostFromTab } from '@/lib/engine/transport/post';
import type { DraftOutcome, SettledRequest } from '@/lib/model/inbox';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { Answer } from '@/lib/model/request';
import type { CommandCall } from '@/lib/model/session';
import { parseSettings } from '@/lib/storage/settings-format';
import type { Fetch } from '@/lib/stream/http';
import type { Alert } from '../alerts/alert-text';
import type { Badge } from '../badge';
import { Companion, type Saved } from '../companion';
import { rejectDuplicates, resolveConnection } from '../resolve-connection';

type StoredConnection = { url: string; secret?: string } & Record<string, unknown>;

export interface RigOptions {
  backend: Backend;
  /** Its id is `c1`. */
  connection: StoredConnection;
  /** More connections of the same backend, each with an `id`. */
  others?: StoredConnection[];
  secret?: string;
  alerts?: object;
  fetch?: Fetch;
  postFromTab?: PostFromTab;
}

const noNetwork = () => Promise.reject(new TypeError('Failed to fetch'));

// Each request in flight listens to its connection's signal. Node takes more than ten for a leak.
setMaxListeners(200);

export const START_TIME = 1_800_000_000_000;
export const FAKE_CLOCK: Parameters<typeof vi.useFakeTimers>[0] = {
  now: START_TIME,
  toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
};

/** Fakes the clock until the end of this test. */
export function useFakeClock() {
  vi.useFakeTimers(FAKE_CLOCK);
  onTestFinished(() => void vi.useRealTimers());
}

export const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);

/** Lets the fake clock run until a promise has resolved. */
export async function finish<T>(promise: Promise<T>): Promise<T> {
  let isDone = false;
  const result = promise.finally(() => {
    isDone = true;
  });
  while (!isDone) await pass(10);
  return result;
}

/** The whole background without a browser. It runs on the real clock or a fake one. */
export class Rig {
  companion!: Companion;
  readonly badges: Badge[] = [];
  /** What the system is showing. */
  readonly onScreen = new Map<string, Alert>();
  /** The id of every alert that drew attention. */
  readonly alerted: string[] = [];
  readonly settled: SettledRequest[] = [];
  readonly drafts: DraftOutcome[] = [];
  readonly logged: (LoggedEvent & { sessionId: string })[] = [];
  heartbeats = 0;
  /** As JSON text, by part. */
  readonly saved = new Map<string, string>();
  #life = { alive: false };

  constructor(public options: RigOptions) {}

  get badge() {
    return this.badges.at(-1);
  }

  get inbox() {
    return this.companion.inbox;
  }

  get decisions() {
    return this.settled.map(({ decision }) => decision);
  }

  get cards() {
    return this.inbox.waiting().map(({ request }) => request);
  }

  get status() {
    return this.inbox.connections()[0].status;
  }

  session(id: string) {
    return this.inbox.sessions().find(({ session }) => session.id === id)?.session;
  }

  /** Picks a choice by its label, as a page would, by default on the oldest card. */
  pick(label: string, more: Partial<Answer> = {}, requestId?: string) {
    const item = this.inbox
      .waiting()
      .find(({ request }) => (requestId ?? request.id) === request.id);
    const choice = item?.request.choices.find((candidate) => candidate.label === label);
    if (!item || !choice) throw new Error(`“${label}” is not on offer.`);
    const { id: choiceId, alsoSettles } = choice;
    return this.inbox.answer(item.key, {
      choiceId,
      alsoSettles,
      fingerprint: item.fingerprint,
      ...more,
    });
  }

  command(sessionId: string, commandId: string, more: Partial<CommandCall> = {}) {
    return this.inbox.command(
      { connectionId: 'c1', sessionId },
      { commandId, attemptId: crypto.randomUUID(), ...more },
    );
  }

  /** Has a page look at these sessions. */
  watch(...sessionIds: string[]) {
    const inspecting = sessionIds.map((sessionId) => ({ connectionId: 'c1', sessionId }));
    this.companion.setAudience({ present: inspecting.length > 0, seesRequests: false, inspecting });
  }

  /** Starts a worker, after killing the one that runs. */
  async boot() {
    this.kill();
    const life = { alive: true };
    this.#life = life;
    const ifAlive =
      <Args extends unknown[]>(action: (...args: Args) => unknown) =>
      (...args: Args) =>
        void (life.alive && action(...args));
    const never = () => new Promise<never>(() => {});
    const saved = [...this.saved].map(([part, text]) => [part, JSON.parse(text)]);
    this.companion = new Companion(
      {
        fetch: (url, init) => (life.alive ? (this.options.fetch ?? noNetwork)(url, init) : never()),
        postFromTab: (post, path) =>
          life.alive ? (this.options.postFromTab ?? noNetwork)(post, path) : never(),
        saveSecret: (_id, secret) => this.configure({ secret }),
        log: {
          configure() {},
          append: ifAlive((_id, sessionId, event) => this.logged.push({ ...event, sessionId })),
          label() {},
          fill: async () => {},
          lastSeq: async ({ sessionId }) => this.#loggedUpTo(sessionId),
          stored: async () => {},
        },
        notifier: {
          show: ifAlive((id, alert) => {
            this.alerted.push(id);
            this.onScreen.set(id, alert);
          }),
          update: ifAlive((id, alert) => this.onScreen.has(id) && this.onScreen.set(id, alert)),
          clear: ifAlive((id) => this.onScreen.delete(id)),
        },
        showBadge: ifAlive((badge) => this.badges.push(badge)),
        publish() {},
        keepAwake: ifAlive(() => this.heartbeats++),
        save: ifAlive((parts: Saved) => {
          for (const [part, value] of Object.entries(parts))
            this.saved.set(part, JSON.stringify(value));
        }),
        onSettled: ifAlive((settled) => this.settled.push(...settled)),
        onDrafts: ifAlive((outcomes) => this.drafts.push(...outcomes)),
      },
      Object.fromEntries(saved),
    );
    await this.configure({});
    return this;
  }

  /** Quits the browser, which empties `storage.session`, and starts it again. */
  restartBrowser() {
    this.kill();
    for (const part of ['requests', 'sessions', 'alerts']) this.saved.delete(part);
    this.onScreen.clear();
    return this.boot();
  }

  async configure(change: Partial<RigOptions>) {
    this.options = { ...this.options, ...change };
    const { backend, connection, others = [], secret = '', alerts } = this.options;
    const stored = [connection, ...others].map((each) => ({
      id: 'c1',
      kind: 'test',
      name: 'Desk',
      secret,
      ...each,
    }));
    const { settings } = parseSettings({ version: 1, connections: stored, alerts });
    const backends = new Map([['test', backend]]);
    const resolved = settings.connections.map((each, index) =>
      resolveConnection(each, stored[index].secret, backends, async () => true),
    );
    this.companion.configure(settings, rejectDuplicates(await Promise.all(resolved)));
  }

  kill() {
    this.#life.alive = false;
    this.companion?.configure(parseSettings(undefined).settings, []);
  }

  #loggedUpTo(sessionId: string) {
    const own = this.logged.filter((event) => event.sessionId === sessionId);
    const numbers = own.flatMap(({ seq }) => seq ?? []);
    return numbers.includes(1) ? Math.max(...numbers) : 0;
  }
}
