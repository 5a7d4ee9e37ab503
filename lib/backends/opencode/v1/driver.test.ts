import { beforeEach, expect, test } from 'vitest';
import { OpenCodeStandIn } from '@/e2e/servers/opencode/stand-in';
import type { StandInSession } from '@/e2e/servers/opencode/stand-in-session';
import { finish, pass, useFakeClock } from '@/lib/inbox/testing/rig';
import { fetchFrom, wait } from '../../testing/network';
import { watching } from './testing/simulated';

const cut = () => Promise.reject(new TypeError('Failed to fetch'));
let server: OpenCodeStandIn;
let session: StandInSession;

beforeEach(() => {
  useFakeClock();
  server = new OpenCodeStandIn();
  session = server.create('Shop');
});

test('a request is counted as it is heard, without waiting for a list', async () => {
  const rig = await watching(server);
  server.intercept = () => new Promise(() => {});
  session.bash('make');
  await pass(0);
  expect(rig.badge?.text).toBe('1');
});

test('a mute stream is replaced, and what it missed is found', async () => {
  const rig = await watching(server);
  server.streams[0].mute = true;
  const { id } = session.bash('make');
  await pass(26_000);
  expect(rig.cards).toMatchObject([{ id }]);
  expect(server.streams).toHaveLength(1);
});

test('a stream that answers 204 after a restart of the worker is not taken for a quiet one', async () => {
  const rig = await watching(server);
  server.intercept = ({ url }) =>
    url.endsWith('/event') ? new Response(null, { status: 204 }) : undefined;
  await rig.boot();
  await pass(5_000);
  expect(rig.status).toHaveProperty('problem');
  const { id } = session.bash('make');
  await pass(5_000);
  expect(rig.cards).toMatchObject([{ id }]);
  server.intercept = undefined;
  await pass(10_000);
  expect(rig.status).toEqual({ state: 'online' });
});

test('a new worker reads only the folders that changed, and loses nothing of the rest', async () => {
  const others = Array.from({ length: 49 }, (_, index) => server.create('Idle', `/srv/${index}`));
  await pass(10);
  session.fail('Bad key');
  const rig = await watching(server);
  await pass(10_000);
  const paths: string[] = [];
  server.intercept = ({ url }) => void paths.push(url);
  await rig.boot();
  await pass(5_000);
  expect(paths.length).toBeLessThanOrEqual(6);
  expect(rig.status).toEqual({ state: 'online' });
  expect(rig.session(session.id)).toMatchObject({
    state: 'failed',
    error: 'Bad key',
    branch: 'main',
  });

  rig.kill();
  const { id } = others[7].bash('make');
  await rig.boot();
  await pass(1_000);
  expect(rig.cards).toMatchObject([{ id }]);
});

test('denying three requests of one session denies three, with one reply', async () => {
  const rig = await watching(server);
  const asked = ['a', 'b', 'c'].map((name) => session.bash(`make ${name}`));
  await pass(100);
  const results = await finish(Promise.all(asked.map(({ id }) => rig.pick('Deny', {}, id))));
  expect(results.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
  await pass(3_000);
  expect(rig.decisions).toMatchObject(Array(3).fill({ decision: 'Denied', where: 'here' }));
  expect(server.accepted).toHaveLength(1);
});

test('an edit whose stop we did not hear is not sent', async () => {
  const rig = await watching(server);
  session.write('a.txt', 'a');
  await pass(100);
  server.streams[0].mute = true;
  session.abort();
  session.prompt('Try again');
  expect(await finish(rig.pick('Allow once'))).toMatchObject({ status: 'gone' });
  expect(server.accepted).toEqual([]);
});

test.each([
  [false, ['once', 'reject', 'always']],
  [true, ['once', 'reject']],
])('"always" is withheld only if an edit was stopped unheard (%s)', async (stopped, choices) => {
  const rig = await watching(server);
  server.dropStreams();
  if (stopped) session.write('stale.txt', 'a');
  session.abort();
  await pass(2_000);
  session.write('wanted.txt', 'b');
  await pass(1_000);
  expect(rig.cards.map((card) => card.choices.map(({ id }) => id))).toEqual([choices]);
});

test('"always" is not sent if an edit was stopped unheard since the card was shown', async () => {
  const rig = await watching(server);
  session.write('wanted.txt', 'b');
  await pass(1_000);
  server.streams[0].mute = true;
  session.write('stale.txt', 'a').abandoned = true;
  Object.assign(session.listed[1].part, { state: { status: 'error' } });
  expect(await finish(rig.pick('Always allow'))).toMatchObject({ status: 'failed' });
  expect(server.accepted).toEqual([]);
});

test('a request stays while a glob breaks the list', async () => {
  const rig = await watching(server);
  const { id } = session.glob('*.md');
  await pass(5_000);
  await rig.boot();
  await pass(65_000);
  expect(rig.cards).toMatchObject([{ id }]);
  expect(rig.status).toEqual({ state: 'online' });
});

test.each([
  ['before', 'unknown', 1],
  ['after', 'done', 0],
])('an answer cut off %s it arrives is reported as %s', async (when, status, left) => {
  const rig = await watching(server);
  session.bash('make');
  await pass(100);
  server.streams[0].mute = true;
  server.intercept = async (request) => {
    if (request.method === 'GET') return undefined;
    if (when === 'after') await server.route(request);
    return cut();
  };
  expect(await finish(rig.pick('Allow once'))).toMatchObject({ status });
  expect(rig.cards).toHaveLength(left);
});

test('a denial that lands between two of our reads is not taken for a stop', async () => {
  const rig = await watching(server);
  const asked = session.bash('make');
  await pass(1_000);
  server.streams[0].mute = true;
  server.intercept = ({ url }) =>
    void (url.includes('/message') && session.waits[0] && session.reply(asked, 'reject'));
  expect(await finish(rig.pick('Allow once'))).toMatchObject({ status: 'gone' });
  await pass(3_000);
  expect(rig.decisions).toMatchObject([{ decision: 'Denied', where: 'elsewhere' }]);
});

test('a retried message is not sent twice', async () => {
  const rig = await watching(server);
  const send = () => finish(rig.command(session.id, 'message', { text: 'Hello' }));
  server.intercept = async (request) => {
    if (request.method === 'GET') return undefined;
    server.intercept = cut;
    return server.route(request).then(cut);
  };
  expect(await send()).toMatchObject({ status: 'unknown' });
  server.intercept = undefined;
  expect(await send()).toEqual({ status: 'done', message: 'Sent.' });
  expect(session.messages.filter(({ info }) => info.role === 'user')).toHaveLength(1);
});

test('a server that goes away keeps its cards, and is marked as offline', async () => {
  const rig = await watching(server);
  session.bash('make');
  await pass(100);
  server.intercept = cut;
  server.dropStreams();
  await pass(60_000);
  expect(rig.cards).toHaveLength(1);
  expect(rig.inbox.connections()).toMatchObject([{ status: { state: 'offline' }, alarming: true }]);
});

test('a server behind a proxy is reached under its path', async () => {
  const url = 'http://127.0.0.1:4096/tools/agent';
  const rig = await watching(server, {
    connection: { url },
    fetch: (asked, init) =>
      asked.startsWith(url) ? fetchFrom(server)(asked.replace('/tools/agent', ''), init) : cut(),
  });
  session.bash('make');
  await pass(100);
  expect(await finish(rig.pick('Allow once'))).toEqual({ status: 'done' });
  expect(rig.session(session.id)?.url).toBe(`${url}/L3Nydi9zaG9w/session/${session.id}`);
});

test('a parent whose turn ends while its sub-agent waits has not finished', async () => {
  const rig = await watching(server);
  session.prompt('Delegate');
  server.create('Helper', session.directory, session).bash('make');
  session.finish();
  await pass(10_000);
  expect([rig.session(session.id)?.state, rig.inbox.turns()]).toEqual(['waiting', []]);
});

test('each turn that ends while no worker runs is announced once, and one that was heard is not again', async () => {
  const rig = await watching(server, { alerts: { onFailure: true } });
  session.fail('Heard');
  await pass(10_000);
  const heard = rig.alerted.length;
  await rig.boot();
  await pass(10_000);
  expect([heard, rig.alerted.length]).toEqual([1, 1]);

  rig.kill();
  session.fail('Missed');
  server.create('New').fail('Missed too');
  await pass(1_000);
  await rig.boot();
  await pass(10_000);
  expect(
    rig.inbox
      .turns()
      .map(({ error }) => error)
      .sort(),
  ).toEqual(['Missed', 'Missed too']);
  expect(rig.alerted).toHaveLength(3);
});

test('a stop that fell in a gap of the stream is not taken for a finish', async () => {
  const rig = await watching(server);
  session.prompt('Work');
  await pass(1_000);
  server.dropStreams();
  // The stream is back in time for the stop's last `session.idle`, and the check after it is slow.
  server.intercept = async ({ url }) => void (url.endsWith('/event') || (await wait(1_000)));
  while (server.streams.length === 0) await pass(1);
  server.streams[0].mute = true;
  session.abort();
  server.streams[0].mute = false;
  await pass(20_000);
  expect(rig.session(session.id)?.state).toBe('stopped');
  expect([...rig.inbox.turns(), ...rig.alerted]).toEqual([]);
});

test.each([
  ['New session - 2026-02-10T12:34:56.789Z', 'Fix the rounding of VAT'],
  ['Greeting', 'Greeting'],
])('a session that OpenCode calls “%s” is shown as “%s” once it has work', async (own, shown) => {
  const rig = await watching(server);
  const started = server.create(own);
  await pass(1_000);
  expect(rig.session(started.id)?.title).toBe(own);
  for (const prompt of ['hi', 'Fix the rounding of VAT', 'yes, go on']) {
    started.prompt(prompt);
    started.finish();
    await pass(5_000);
  }
  expect(rig.session(started.id)?.title).toBe(shown);
});
