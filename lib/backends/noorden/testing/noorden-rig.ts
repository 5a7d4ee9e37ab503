import { NoordenSimulator } from '@/e2e/servers/noorden/simulator';
import { finish, pass, Rig, useFakeClock } from '@/lib/inbox/testing/rig';
import type { Options } from '@/lib/model/connection';
import type { Answer } from '@/lib/model/request';
import type { Fetch } from '@/lib/stream/http';
import { problemOf } from '@/lib/stream/server-error';
import { fetchFrom, laggy } from '../../testing/network';
import { noorden } from '..';

export const url = 'https://noorden.test';

/** The background on the simulator, with a fake clock. */
export class NoordenRig {
  readonly server: NoordenSimulator;
  readonly rig: Rig;
  secret: string;
  /** Stands between the extension and the simulator, to bring faults about. */
  proxy = (address: string, init: RequestInit, forward: Fetch) => forward(address, init);
  beforePost = () => {};
  readonly #fetch = laggy(
    (address, init) => {
      if (init.method === 'POST') this.beforePost();
      return this.proxy(address, init, fetchFrom(this.server));
    },
    () => 1,
  );

  constructor(public options: Options = {}) {
    useFakeClock();
    this.server = new NoordenSimulator();
    this.secret = this.server.key;
    this.rig = new Rig({
      backend: noorden,
      connection: { url },
      fetch: this.#fetch,
      alerts: { onFinish: true },
    });
  }

  get cards() {
    return this.rig.cards;
  }

  get settled() {
    return this.rig.decisions.map(({ decision }) => decision);
  }

  session(id: string) {
    return this.rig.session(id);
  }

  /** Starts a worker, after killing the one that runs. */
  async start() {
    Object.assign(this.rig.options, {
      connection: { url, options: this.options },
      secret: this.secret,
    });
    await this.rig.boot();
    await pass(1_500);
  }

  configure(options: Options) {
    return this.rig.configure({ connection: { url, options } });
  }

  answer(answer: Answer) {
    return finish(this.rig.inbox.answer(this.rig.inbox.waiting()[0].key, answer));
  }

  /** Resolves to what the connection test finds wrong. */
  test() {
    const defaults = Object.fromEntries(noorden.manifest.fields.map((f) => [f.key, f.default]));
    const connection = { url, options: { ...defaults, ...this.options } };
    return noorden
      .test({ connection, secret: this.secret, fetch: this.#fetch } as never)
      .catch(problemOf);
  }
}

/** A started rig with one running session, which has a stream. */
export async function watching(options: Options = {}) {
  const rig = new NoordenRig(options);
  const id = rig.server.addSession({ title: 'Quotes' });
  await rig.start();
  return { noorden: rig, server: rig.server, id };
}
