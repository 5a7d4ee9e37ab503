import { expect, test } from 'vitest';
import { Refusal } from '@/e2e/servers/talos/envelope';
import { pass, setUp } from './testing/setup';

test('a streamed request is counted without waiting for the list', async () => {
  const { server, session, rig } = await setUp();
  server.intercept = () => new Promise(() => {});
  session.approval('make');
  await pass(0);
  expect(rig.badge?.text).toBe('1');
});

test('forty running sessions share four streams, and none misses a request', async () => {
  const { server, rig } = await setUp();
  const sessions = Array.from({ length: 39 }, (_, n) => server.start(`Session ${n}`));
  let most = 0;
  server.intercept = ({ url }) => {
    if (url.endsWith('/events')) most = Math.max(most, server.streams.length + 1);
    return undefined;
  };
  await pass();
  sessions[0].approval('make');
  await pass(300);
  expect(rig.badge?.text).toBe('1');
  for (const [n, session] of sessions.slice(1).entries()) {
    if (n % 2) session.plan(`# Plan ${n}`);
    else session.elicit({ message: 'Details?', requestedSchema: {} });
  }
  await pass(300);
  expect(rig.badge?.text).toBe('39');
  await pass();
  expect(rig.cards.filter(({ partial }) => partial)).toEqual([]);
  await pass(20_000);
  expect([most, server.streams.length]).toEqual([4, 4]);
});

test('the list is read four times a second only while a running session has no stream', async () => {
  const { server, reads } = await setUp();
  const inTenSeconds = async () => {
    await pass();
    const before = reads('/sessions');
    await pass(10_000);
    return reads('/sessions') - before;
  };
  expect(await inTenSeconds()).toBe(20);
  for (let n = 0; n < 4; n++) server.start(`Session ${n}`);
  expect(await inTenSeconds()).toBeOneOf([38, 39]);
});

test('no stream is open while nothing runs, and polling stops after a quarter of an hour', async () => {
  const { server, session, rig, reads } = await setUp();
  session.finish();
  await pass(3_000);
  expect(server.streams).toEqual([]);
  await pass(16 * 60_000);
  const before = reads('');
  await pass(60_000);
  expect(reads('')).toBe(before);
  rig.inbox.refresh();
  await pass();
  expect([reads('') - before, reads('/events')]).toEqual([1, 1]);
});

test('poll only opens no stream, and does not fetch the history on every poll', async () => {
  const { session, card, reads } = await setUp({ options: { pollOnly: true } });
  session.plan('# One');
  await pass(30_000);
  expect(await card()).toMatchObject({ markdown: '# One' });
  expect([reads('/events'), reads('/export')]).toEqual([0, 1]);
});

test.each([false, true])('history is fetched once inspected (poll only: %s)', async (pollOnly) => {
  const { server, rig, ...first } = await setUp({ options: { pollOnly } });
  first.session.finish();
  const logged = () => rig.logged.filter(({ sessionId }) => sessionId === session.id);
  const session = server.start('Old');
  session.say('Hello');
  session.finish();
  rig.logged.length = 0;
  // As on a new connection, where a turn from before is not read.
  rig.saved.clear();
  await rig.restartBrowser();
  await pass();
  expect(logged()).toEqual([]);
  rig.watch(session.id);
  await pass();
  // The log itself drops what it holds already.
  const recorded = [...new Map(logged().map((event) => [event.seq, event])).values()].filter(
    ({ seq }) => seq,
  );
  expect(recorded.map(({ data }) => JSON.parse(data))).toEqual(session.journal.events);
  expect(recorded.map(({ origin }) => origin)).not.toContain('live');
  expect(server.streams).toHaveLength(pollOnly ? 0 : 1);
  rig.watch();
  await pass();
  expect(server.streams).toEqual([]);
});

test.each(['closes', 'goes mute'])('a stream that %s resumes where it was', async (fault) => {
  const { server, session, rig } = await setUp();
  const { logged } = rig;
  session.say('One');
  if (fault === 'closes') server.streams[0].close();
  else server.streams[0].mute = true;
  session.say('Two');
  await pass(37_000);
  expect(session.journal.cursors).toEqual([null, '4']);
  expect(logged.flatMap(({ seq }) => seq ?? [])).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(logged.filter(({ origin }) => origin === 'reconnect')).toHaveLength(1);
});

test('a replayed request that a restart lost never counts', async () => {
  const { server, rig } = await setUp();
  const session = server.start('Lost');
  session.approval('make');
  server.restart();
  session.begin();
  await pass(3_000);
  expect(session.journal.outlets).toHaveLength(1);
  expect([rig.badges.filter(({ text }) => text), rig.inbox.count()]).toEqual([[], 0]);
});

test('a form that replaces a lost one while the stream is down is noticed', async () => {
  const { server, session, card } = await setUp();
  const form = { message: 'Details?', requestedSchema: {} };
  session.elicit(form);
  await pass(6_000);
  server.restart();
  const { id } = session.elicit(form);
  await pass();
  expect(await card()).toMatchObject({ id });
});

test('a release without the pending route is read from its stream', async () => {
  const { server, session, card } = await setUp({ crowded: true });
  server.intercept = ({ url }) =>
    url.endsWith('/pending') ? new Refusal(404, 'NOT_FOUND').toResponse() : undefined;
  const { id } = session.approval('make');
  expect(await card()).toMatchObject({ id, title: 'Run a command' });
});

test('a deleted session loses its card and its stream', async () => {
  const { server, session, card, rig, view } = await setUp();
  session.approval('make');
  await card();
  server.sessions.delete(session.id);
  await pass();
  expect([rig.cards, view(), session.journal.outlets]).toEqual([[], undefined, []]);
});

test('a sign-out is announced once, and ends by itself', async () => {
  const { server, session, rig, card } = await setUp();
  const { token } = server;
  server.relaunch();
  await pass(60_000);
  expect([rig.badge?.text, rig.alerted]).toEqual(['!', ['signed-out:c1']]);
  expect(rig.onScreen.get('signed-out:c1')?.message).toContain('Apri nel browser');
  server.token = token;
  session.approval('make');
  await pass(4_000);
  await card();
  expect(rig.onScreen.has('signed-out:c1')).toBe(false);
});

test('a session without a name is named after its work, also by the next worker', async () => {
  const { server, rig, view } = await setUp();
  const session = server.start('', { prompt: 'hi' });
  for (const prompt of ['Fix the rounding of VAT', 'yes, go on']) {
    await pass();
    session.finish();
    session.begin(prompt);
  }
  await pass(5_000);
  expect(view(session)?.title).toBe('Fix the rounding of VAT');
  await rig.boot();
  await pass();
  expect(view(session)?.title).toBe('Fix the rounding of VAT');
});
