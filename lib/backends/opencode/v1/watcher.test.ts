import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Rig } from '@/lib/inbox/testing/rig';
import { hangingUp } from '../../testing/hanging-up';
import { inProcess } from './testing/in-process';

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);
const cut = () => Promise.reject(new TypeError('Failed to fetch'));

async function watching() {
  const { server, ...access } = inProcess();
  const session = server.create('Shop');
  const rig = await new Rig({ ...access, fetch: hangingUp(access.fetch) }).boot();
  await pass(100);
  const cards = () => rig.inbox.waiting().map(({ request }) => request);
  const allow = () => rig.inbox.answer(rig.inbox.waiting()[0].key, { choiceId: 'once' });
  return { server, session, rig, cards, allow };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a request is counted as it is heard, without waiting for a list', async () => {
  const { server, session, rig } = await watching();
  server.intercept = () => new Promise(() => {});
  session.bash('make');
  await pass(0);
  expect(rig.badge?.text).toBe('1');
});

test('a mute stream is replaced, and what it missed is found', async () => {
  const { server, session, cards } = await watching();
  server.streams[0].mute = true;
  const { id } = session.bash('make');
  await pass(26_000);
  expect(cards()).toMatchObject([{ id }]);
  expect(server.streams).toHaveLength(1);
});

test('an edit whose stop we did not hear is not sent', async () => {
  const { server, session, allow } = await watching();
  session.write('a.txt', 'a');
  await pass(0);
  server.streams[0].mute = true;
  session.abort();
  session.prompt('Try again');
  expect(await allow()).toMatchObject({ status: 'gone' });
  expect(server.accepted).toEqual([]);
});

test.each([
  [false, ['once', 'reject', 'always']],
  [true, ['once', 'reject']],
])('"always" is withheld only if an edit was stopped unheard (%s)', async (stopped, choices) => {
  const { server, session, cards } = await watching();
  server.dropStreams();
  if (stopped) session.write('stale.txt', 'a');
  session.abort();
  await pass(2_000);
  session.write('wanted.txt', 'b');
  await pass(100);
  expect(cards().map((card) => card.choices.map(({ id }) => id))).toEqual([choices]);
});

test('a request stays while a glob breaks the list', async () => {
  const { session, rig, cards } = await watching();
  const { id } = session.glob('*.md');
  await pass(100);
  await rig.boot();
  await pass(65_000);
  expect(cards()).toMatchObject([{ id }]);
  expect(rig.inbox.connections()[0].status).toEqual({ state: 'online' });
});

test.each([
  ['before', 'failed', 1],
  ['after', 'done', 0],
])('an answer cut off %s it arrives is reported as %s', async (when, status, left) => {
  const { server, session, cards, allow } = await watching();
  session.bash('make');
  await pass(0);
  server.intercept = async (request) => {
    if (request.method === 'GET') return undefined;
    if (when === 'after') await server.route(request);
    return cut();
  };
  expect(await allow()).toMatchObject({ status });
  expect(cards()).toHaveLength(left);
});

test('a retried message is not sent twice', async () => {
  const { server, session, rig } = await watching();
  const call = { commandId: 'message', text: 'Hello', attemptId: 'a' };
  const send = () => rig.inbox.command({ connectionId: 'c1', sessionId: session.id }, call);
  server.intercept = async (request) => {
    if (request.method === 'GET') return undefined;
    server.intercept = cut;
    return server.route(request).then(cut);
  };
  expect(await send()).toMatchObject({ status: 'failed' });
  server.intercept = undefined;
  expect(await send()).toEqual({ status: 'done' });
  expect(session.messages.filter(({ info }) => info.role === 'user')).toHaveLength(1);
});

test('a server that goes away keeps its cards, and is marked as unseen', async () => {
  const { server, session, rig, cards } = await watching();
  session.bash('make');
  await pass(100);
  server.intercept = cut;
  server.dropStreams();
  await pass(60_000);
  expect(cards()).toHaveLength(1);
  expect(rig.inbox.connections()).toMatchObject([{ status: { state: 'offline' }, alarming: true }]);
});
