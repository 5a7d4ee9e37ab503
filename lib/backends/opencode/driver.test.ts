import { expect, test } from 'vitest';
import { OpenCodeStandIn } from '@/e2e/servers/opencode/stand-in';
import type { Handler } from '@/e2e/servers/serve';
import { finish, pass } from '@/lib/inbox/testing/rig';
import { serverAddress } from '@/lib/model/address';
import type { Fetch } from '@/lib/stream/http';
import { fetchFrom, laggy } from '../testing/network';
import { opencode } from '.';
import { pair } from './v2/pairing';
import { simulated } from './v2/testing/simulated';

const PROXY = 'https://dev.example.com/tools/agent';

function behindProxy(server: () => Handler): Fetch {
  return laggy(async (url, init) =>
    url.startsWith(`${PROXY}/`)
      ? fetchFrom(server())(url.replace(PROXY, 'http://127.0.0.1:4096'), init)
      : new Response('Not found', { status: 404 }),
  );
}

test('a connection behind a proxy follows an upgrade, and a downgrade, without being edited', async () => {
  const { server: second, connect } = simulated();
  const first = new OpenCodeStandIn();
  second.auth.password = first.password;
  let current: OpenCodeStandIn | typeof second = first;
  async function replaceWith(next: typeof current) {
    current.restart();
    current = next;
    await pass(35_000);
    expect(rig.status).toEqual({ state: 'online' });
  }
  const commands = () =>
    rig.cards.map(({ details: [command] }) => 'text' in command && command.text);

  first.create('Old').bash('make one');
  const rig = await connect({ connection: { url: PROXY }, fetch: behindProxy(() => current) });
  expect(commands()).toEqual(['make one']);

  const wait = second.create('New').shell('make two');
  await replaceWith(second);
  expect(commands()).toEqual(['make two']);
  expect(rig.inbox.sessions().map(({ session }) => session.title)).toEqual(['New']);
  await rig.boot();
  expect(await finish(rig.pick('Allow once'))).toEqual({ status: 'done' });
  expect(wait.outcome).toBe('allowed');

  second.create('Newer').shell('make three');
  first.create('Back').bash('make four');
  await pass(1_000);
  await replaceWith(first);
  expect(commands()).toEqual(['make four']);
});

test("a wrong password gets the cure of the server's own version", async () => {
  const { server, connect } = simulated();
  const refusal = async (handler: Handler) => {
    const options = { connection: { url: PROXY }, fetch: behindProxy(() => handler) };
    return JSON.stringify((await connect({ ...options, secret: 'typo' })).status);
  };
  expect(await refusal(new OpenCodeStandIn())).toContain('OPENCODE_SERVER_PASSWORD');
  expect(await refusal(server)).toContain('opencode service get password');
});

test("a pairing link keeps its proxy's path", async () => {
  const { server } = simulated();
  const link = new URL(`${PROXY}/auth/connect/${server.auth.newCode()}/`);
  expect(
    await pair(
      link,
      behindProxy(() => server),
    ),
  ).toMatchObject({ url: PROXY });
});

test.each([
  '',
  '/',
  '/L2hvbWUvZGV2',
  '/L2hvbWUvZGV2/session',
  '/L2hvbWUvZGV2/session/ses_1?tab=review',
  '/server/aHR0cDovL2Rldg/session/ses_1',
  '/auth/connect/code',
])('the pasted page “%s” gives its server', (page) => {
  const { keepsPath, serverPath } = opencode.manifest;
  for (const server of [PROXY, 'http://127.0.0.1:4096'])
    expect(serverAddress(server + page, keepsPath, serverPath)).toBe(server);
});
