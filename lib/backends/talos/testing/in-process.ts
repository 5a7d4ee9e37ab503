import { TalosSimulator } from '@/e2e/servers/talos/simulator';
import type { Fetch, Host } from '@/lib/model/backend';
import { talos } from '..';

const url = 'http://127.0.0.1:4174';

/** The simulator, reached as a signed-in browser would reach it, without a network. */
export function inProcess() {
  const server = new TalosSimulator();
  const { token } = server;
  const fetch: Fetch = (address, init) => {
    const headers = new Headers(init.headers);
    if (init.credentials === 'include') headers.set('cookie', `talos_token=${token}`);
    if (init.method === 'POST' && !headers.has('origin'))
      headers.set('origin', 'chrome-extension://id');
    return server.handle(new Request(address, { method: init.method, body: init.body, headers }));
  };
  const postFromTab =
    (network: Fetch): Host['postFromTab'] =>
    async (post) => {
      const headers = { origin: url, 'content-type': 'application/json' };
      const reply = await network(post.url, {
        method: 'POST',
        body: post.body,
        headers,
        credentials: 'include',
      });
      return { delivery: 'replied', status: reply.status, body: await reply.text() };
    };
  return { server, backend: talos, connection: { url }, fetch, postFromTab };
}
