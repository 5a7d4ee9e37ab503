import { expect, onTestFinished } from 'vitest';
import type { Json, Version } from '@/e2e/servers/talos/envelope';
import type { TalosSession } from '@/e2e/servers/talos/session';
import { TalosSimulator } from '@/e2e/servers/talos/simulator';
import { STREAMS_PER_ORIGIN } from '@/lib/engine/transport/stream-pool';
import { finish, pass as passMs, Rig, useFakeClock } from '@/lib/inbox/testing/rig';
import type { Options } from '@/lib/model/connection';
import type { Answer } from '@/lib/model/request';
import type { CommandCall } from '@/lib/model/session';
import type { Fetch } from '@/lib/stream/http';
import { fetchFrom, laggy, tabOver } from '../../testing/network';
import { talos } from '..';

export const ADDRESS = 'http://127.0.0.1:4174';

/** By default, long enough for a check and for whatever that check sets off. */
export const pass = (ms = 1_100) => passMs(ms);

/** Adds the cookie and the `Origin` that a browser would, having signed in just now. */
export function signedIn(server: TalosSimulator): Fetch {
  const { token } = server;
  return (url, init) => {
    const headers = new Headers(init.headers);
    if (init.credentials === 'include') headers.set('cookie', `talos_token=${token}`);
    if (init.method === 'POST' && !headers.has('origin'))
      headers.set('origin', 'chrome-extension://id');
    return fetchFrom(server)(url, { ...init, headers });
  };
}

/**
 * The shared rig, watching one running session. A `crowded` one finds no stream free. The test fails
 * if TALOS refused any request as wrong.
 */
export async function setUp({
  crowded = false,
  options = {} as Options,
  version = '0.1.25' as Version,
} = {}) {
  useFakeClock();
  const server = new TalosSimulator(version);
  onTestFinished(() => expect(server.violations).toEqual([]));
  const session = server.start('Checkout');
  for (let n = 0; crowded && n < STREAMS_PER_ORIGIN; n++) server.start(`Other ${n}`);
  const paths: string[] = [];
  const network = laggy(signedIn(server));
  const fetch: Fetch = (url, init) => {
    paths.push(new URL(url).pathname);
    return network(url, init);
  };
  const rig = await new Rig({
    backend: talos,
    connection: { url: ADDRESS, options },
    alerts: { onFailure: true, onFinish: true },
    fetch,
    postFromTab: tabOver(fetch),
  }).boot();
  onTestFinished(() => rig.kill());
  await pass();
  expect(session.journal.outlets).toHaveLength(crowded || options.pollOnly ? 0 : 1);

  return {
    server,
    session,
    rig,
    /** How many requests have gone to paths with this ending. */
    reads: (ending: string) => paths.filter((path) => path.endsWith(ending)).length,
    /** Lets a check pass, and gives the one card that then waits. */
    async card() {
      await pass();
      expect(rig.cards).toHaveLength(1);
      return rig.cards[0];
    },
    pick: (label: string, more?: Partial<Answer>) => finish(rig.pick(label, more)),
    view: ({ id }: TalosSession = session) => rig.session(id),
    command: (id: string, more?: Partial<CommandCall>) => rig.command(session.id, id, more),
    sent: (): [string, Json][] => server.accepted.map(({ route, body }) => [route, body]),
  };
}
