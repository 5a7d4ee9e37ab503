import { beforeEach, expect, test } from 'vitest';
import { OpenCodeStandIn } from '@/e2e/servers/opencode/stand-in';
import { finish, pass, useFakeClock } from '@/lib/inbox/testing/rig';
import type { Fetch } from '@/lib/stream/http';
import { fetchFrom } from '../../../testing/network';
import { v1 } from '..';
import { watching } from '../testing/simulated';

const ONLINE = { state: 'online' };
const refuse = () => Promise.reject(new TypeError('Failed to fetch'));
let a: OpenCodeStandIn;
let b: OpenCodeStandIn;
let listening: Map<string, OpenCodeStandIn>;
let asked: URL[];

const fetch: Fetch = (url, init) => {
  asked.push(new URL(url));
  const server = listening.get(new URL(url).port);
  return server ? fetchFrom(server)(url, init) : refuse();
};
const connectionTo = (host = '127.0.0.1', ports = '4096-4098') => ({
  url: `http://${host}:4096`,
  options: { ports, username: '' },
});
const watch = (host?: string, ports?: string) =>
  watching(a, { fetch, connection: connectionTo(host, ports) });

async function closeAll() {
  for (const server of listening.values()) server.restart();
  listening.clear();
  await pass(40_000);
}

beforeEach(() => {
  useFakeClock();
  a = new OpenCodeStandIn('/srv/a');
  b = new OpenCodeStandIn('/srv/b', a.stored);
  listening = new Map(Object.entries({ 4096: a, 4097: b }));
  asked = [];
});

test('only the named ports are tried, and the open ones are not read at the pace of that', async () => {
  await watch();
  asked = [];
  await pass(25_000);
  expect(new Set(asked.map(({ port, pathname }) => port + pathname))).toEqual(
    new Set(['4098/global/health']),
  );
});

test('a terminal that opens with a request already waiting is found', async () => {
  listening.delete('4097');
  const rig = await watch();
  const { id } = b.create('Late').bash('make');
  listening.set('4097', b);
  await pass(4_000);
  expect(rig.cards).toMatchObject([{ id }]);
  expect(rig.badges.map(({ text }) => text)).not.toContain('!');
});

test('the last terminal closes quietly on this machine', async () => {
  const rig = await watch();
  await closeAll();
  expect([rig.status, rig.badges.some(({ text }) => text === '!')]).toEqual([ONLINE, false]);
});

test('another machine that answers on no port is offline, and keeps its cards', async () => {
  const rig = await watch('desk.local');
  a.create('Work').bash('make');
  await pass(100);
  await closeAll();
  expect([rig.status.state, rig.cards.length]).toEqual(['offline', 1]);
});

test.each([
  ['hangs', () => new Promise<never>(() => {})],
  ['refuses the password', () => new Response(null, { status: 401 })],
])('a terminal that %s is named, and hides no request', async (_, fault) => {
  const rig = await watch();
  b.create('Kept').bash('make');
  await pass(100);
  b.intercept = fault;
  b.dropStreams();
  await pass(30_000);
  a.create('Other').bash('make');
  await pass(100);
  expect(rig.cards).toHaveLength(2);
  expect(rig.status).toMatchObject({ problem: { message: expect.stringMatching(/^Port 4097: /) } });
});

test("one lost connection does not withdraw a terminal's request", async () => {
  const rig = await watch();
  b.create('Kept').bash('make');
  await pass(100);
  b.intercept = () => {
    b.intercept = undefined;
    return refuse();
  };
  await pass(70_000);
  expect([b.intercept, rig.cards.length, rig.decisions, rig.alerted.length]).toEqual([
    undefined,
    1,
    [],
    1,
  ]);
});

test('a session that is taken up in another terminal is stopped there, even by the next worker', async () => {
  const rig = await watch();
  const session = b.create('Moved', a.directory);
  session.bash('make');
  await pass(10_000);
  await rig.boot();
  await pass(1_000);
  expect(rig.session(session.id)?.facts).toContainEqual({ label: 'Terminal', value: 'Port 4097' });
  await finish(rig.command(session.id, 'stop'));
  expect(session.busy).toBe(false);
});

test('the connection test needs one terminal, and names one that refuses', async () => {
  const check = () => v1.test({ connection: connectionTo() as never, secret: a.password, fetch });
  listening.delete('4096');
  await check();
  b.intercept = () => new Response(null, { status: 401 });
  await expect(check()).rejects.toThrow('Port 4097: Wrong password');
  listening.clear();
  await expect(check()).rejects.toThrow('any of these ports');
});

test('ports that cannot be read are named as the cause', async () => {
  const rig = await watch(undefined, '4096-5000');
  expect([rig.status, asked]).toMatchObject([{ problem: { cause: 'misconfigured' } }, []]);
});
