import { OpenCodeStandIn } from '@/e2e/servers/opencode/stand-in';
import type { Fetch } from '@/lib/model/backend';
import { opencode } from '..';

/** The stand-in, and all that a rig needs to reach it without a network. */
export function inProcess() {
  const server = new OpenCodeStandIn();
  const fetch: Fetch = (url, { method, body, headers }) =>
    server.handle(new Request(url, { method, body, headers }));
  const connection = { url: 'http://127.0.0.1:4096' };
  return { server, backend: opencode, connection, secret: server.password, fetch };
}
