import type { Backend, Fetch, Host } from '@/lib/model/backend';
import type { Decision } from '@/lib/model/inbox';
import { parseSettings } from '@/lib/storage/settings-format';
import type { Alert } from '../alerts/alert-text';
import type { Badge } from '../badge';
import { Companion, type Saved } from '../companion';
import { resolveConnection } from '../resolve-connection';

export interface RigOptions {
  backend: Backend;
  connection: { url: string } & Record<string, unknown>;
  secret?: string;
  alerts?: object;
  fetch?: Fetch;
  postFromTab?: Host['postFromTab'];
}

const noNetwork = () => Promise.reject(new TypeError('Failed to fetch'));

/** The whole background without a browser, on one connection. Needs fake timers. */
export class Rig {
  companion!: Companion;
  readonly badges: Badge[] = [];
  /** What the system is showing. */
  readonly onScreen = new Map<string, Alert>();
  /** The id of every alert that drew attention. */
  readonly alerted: string[] = [];
  readonly decisions: Decision[] = [];
  heartbeats = 0;
  #saved: Saved = {};
  #life = { alive: false };

  constructor(public options: RigOptions) {}

  get badge() {
    return this.badges.at(-1);
  }

  get inbox() {
    return this.companion.inbox;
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
    const { backend, fetch = noNetwork, postFromTab = noNetwork } = this.options;
    const never = () => new Promise<never>(() => {});
    this.companion = new Companion(
      {
        backends: new Map([['test', backend]]),
        fetch: (url, init) => (life.alive ? fetch(url, init) : never()),
        postFromTab: (post, path) => (life.alive ? postFromTab(post, path) : never()),
        log: {
          configure() {},
          append() {},
          label() {},
          lastSeq: async () => 0,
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
        save: ifAlive((part) => Object.assign(this.#saved, JSON.parse(JSON.stringify(part)))),
        onSettled: ifAlive((decisions) => this.decisions.push(...decisions)),
      },
      structuredClone(this.#saved),
    );
    await this.configure({});
    return this;
  }

  async configure(change: Partial<RigOptions>) {
    this.options = { ...this.options, ...change };
    const { backend, connection, secret = '', alerts } = this.options;
    const connections = [{ id: 'c1', kind: 'test', name: 'Desk', ...connection }];
    const { settings } = parseSettings({ version: 1, connections, alerts });
    const backends = new Map([['test', backend]]);
    const resolved = await resolveConnection(
      settings.connections[0],
      secret,
      backends,
      async () => true,
    );
    this.companion.configure(settings, [resolved]);
  }

  kill() {
    this.#life.alive = false;
    this.companion?.configure(parseSettings(undefined).settings, []);
  }
}
