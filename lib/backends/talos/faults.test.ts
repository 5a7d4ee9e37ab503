import { describe, expect, test } from 'vitest';
import { Refusal } from '@/e2e/servers/talos/envelope';
import { finish } from '@/lib/inbox/testing/rig';
import { MAX_CHARACTERS } from '@/lib/stream/http';
import { wait } from '../testing/network';
import { ADDRESS, pass, setUp } from './testing/setup';

const CHUNK = 2 ** 20;
const never = () => new Promise<never>(() => {});
const broken = () => new Refusal(500, 'INTERNAL_ERROR').toResponse();
const FORM = { message: 'Who?', requestedSchema: { properties: { name: { type: 'string' } } } };

/** As a socket would deliver it. */
function inChunks(response: Response) {
  const split = new TransformStream({
    transform(bytes, controller) {
      for (let at = 0; at < bytes.length; at += CHUNK)
        controller.enqueue(bytes.subarray(at, at + CHUNK));
    },
  });
  return new Response(response.body?.pipeThrough(split), response);
}

describe.each([false, true])('with every stream taken: %s', (crowded) => {
  test('History says what TALOS did while a denial hung', async () => {
    const { server, session, rig, card } = await setUp({ crowded });
    const asked = session.approval('make');
    await card();
    server.intercept = ({ method }) => (method === 'POST' ? never() : undefined);
    const result = rig.pick('Deny');
    await pass();
    session.settle(asked, { approvato: true });
    expect(await finish(result)).toMatchObject({ status: 'gone' });
    await pass(3_000);
    expect(rig.decisions).toMatchObject([{ decision: 'Allowed', where: 'elsewhere' }]);
  });

  test('a form that a restart lost while its answer hung is not taken for answered', async () => {
    const { server, session, rig, card } = await setUp({ crowded });
    session.elicit(FORM);
    await card();
    server.intercept = ({ method }) => (method === 'POST' ? never() : undefined);
    const result = rig.pick('Send answer', { values: { name: 'Ada' } });
    await pass();
    server.restart();
    expect(await finish(result)).toMatchObject({ status: 'gone' });
    await pass(3_000);
    expect(rig.settled).toMatchObject([{ decision: { decision: 'Withdrawn' }, answer: undefined }]);
  });

  test.each(['hangs', 'replies 502', 'outlives the worker'])(
    'an answer that TALOS took is recorded as ours when the post %s',
    async (fault) => {
      const { server, session, rig, card } = await setUp({ crowded });
      session.question({ id: 'name', question: 'What name?' });
      await card();
      server.intercept = async (request) => {
        if (request.method !== 'POST') return undefined;
        server.intercept = undefined;
        await server.handle(request);
        return fault === 'replies 502' ? new Response('Bad gateway', { status: 502 }) : never();
      };
      const result = rig.pick('Send answer', { replies: [{ picked: [], ownWords: 'Atlas' }] });
      if (fault === 'outlives the worker') await pass(10).then(() => rig.boot());
      else expect(await finish(result)).toEqual({ status: 'done' });
      await pass(4_000);
      expect(rig.decisions).toMatchObject([{ decision: 'Answered', where: 'here' }]);
      expect(rig.decisions[0].unconfirmed).toBeUndefined();
    },
  );

  test('a refusal of the second try does not say that the first was not sent', async () => {
    const { server, session, rig, card } = await setUp({ crowded });
    session.approval('make');
    await card();
    const replies = [
      new Response('Bad gateway', { status: 502 }),
      new Refusal(400, 'BAD_REQUEST').toResponse(),
    ];
    server.intercept = ({ method }) => (method === 'POST' ? replies.shift() : undefined);
    expect(await finish(rig.pick('Allow once'))).toMatchObject({ status: 'unknown' });
    expect(await finish(rig.pick('Deny'))).toEqual({
      status: 'unknown',
      message: expect.stringContaining('Your earlier answer may still arrive.'),
    });
  });

  test('an id that returns with another command is a new request', async () => {
    const { session, rig, card, pick, sent } = await setUp({ crowded });
    const { asked } = session.approval('ls');
    await card();
    asked.azione = { tipo: 'shell', comando: 'rm -r build' };
    expect(await pick('Allow once')).toMatchObject({ status: 'gone' });
    expect(await card()).toMatchObject({ details: [{ text: 'rm -r build' }] });
    expect([sent(), rig.alerted.length]).toEqual([[], 2]);
  });
});

test('one slow list does not slow the checks after it', async () => {
  const { server, session, rig } = await setUp({ crowded: true });
  server.intercept = async ({ url }) => {
    if (!url.endsWith('/sessions')) return undefined;
    server.intercept = undefined;
    await wait(8_000);
  };
  await pass(8_600);
  session.approval('make');
  await pass(300);
  expect(rig.badge?.text).toBe('1');
});

test('requests that are slow to read are all read, though the ages in the list jitter', async () => {
  const { server, rig } = await setUp();
  const sessions = Array.from({ length: 12 }, (_, n) => server.start(`Edit ${n}`));
  for (const session of sessions) session.approval('make');
  server.intercept = async ({ url }) => {
    if (url.endsWith('/events')) return never();
    if (url.endsWith('/pending')) await wait(400);
    else for (const { state } of sessions) state.inAttesaApprovazioneDaMs = 0;
  };
  await pass(12_000);
  expect(rig.cards.filter(({ partial }) => !partial)).toHaveLength(12);
});

test('a plan behind a stream that keeps failing is read from the export, and alerts once', async () => {
  const { server, session, rig, card, reads } = await setUp({ crowded: true });
  server.intercept = ({ url }) => (url.endsWith('/events') ? broken() : undefined);
  session.plan('# Steps');
  await pass(2_000);
  expect(await card()).toMatchObject({ markdown: '# Steps' });
  await pass(55_000);
  expect(reads('/export')).toBe(1);
  const labels = () => rig.session(session.id)?.facts?.map(({ label }) => label);
  expect(labels()).toContain('Stream');
  expect(reads(`${session.id}/events`)).toBeLessThan(20);
  server.intercept = undefined;
  await pass(35_000);
  expect(labels()).not.toContain('Stream');
  expect(rig.alerted).toHaveLength(1);
});

test('a plan that can be read in no way still counts, and says why', async () => {
  const { server, session, card } = await setUp({ crowded: true });
  server.intercept = ({ url }) => (/events$|export$/.test(url) ? broken() : undefined);
  session.plan('# Steps');
  await pass(2_000);
  expect((await card()).unanswerable).toMatch(/could not be read.*500/);
});

test('an event too long to hold is passed over, and the plan behind it is read', async () => {
  const { server, session, rig, card, reads } = await setUp({ crowded: true });
  const { journal, queue } = session;
  server.intercept = ({ url, headers }) =>
    url.endsWith(`${session.id}/events`)
      ? inChunks(journal.subscribe(headers.get('last-event-id'), queue))
      : undefined;
  session.call('shell', { comando: 'cat dump' })('x'.repeat(MAX_CHARACTERS + 2 * CHUNK));
  session.plan('# Steps');
  expect(await card()).toMatchObject({ markdown: '# Steps' });
  expect(rig.logged.filter(({ cutFrom }) => cutFrom)).toHaveLength(1);
  await pass(30_000);
  expect(session.journal.cursors.filter((cursor) => Number(cursor) < 4)).toHaveLength(1);
  expect([reads('/export'), rig.alerted.length]).toEqual([0, 1]);
});

test('a failed export is not tried again once its session is deleted', async () => {
  const { server, session, reads } = await setUp({ options: { pollOnly: true } });
  server.intercept = ({ url }) => (url.endsWith('/export') ? broken() : undefined);
  session.plan('# Steps');
  await pass();
  server.sessions.delete(session.id);
  await pass();
  const tried = reads('/export');
  await pass(120_000);
  expect([tried > 0, reads('/export')]).toEqual([true, tried]);
});

test('two connections to one TALOS hold four streams, and count a request once', async () => {
  const { server, session, rig } = await setUp({ crowded: true });
  await rig.configure({ others: [{ id: 'c2', url: ADDRESS }] });
  session.approval('make');
  await pass(3_000);
  expect([server.streams.length, rig.badge?.text]).toEqual([4, '1']);
});

test('a question that TALOS brings back on a new port counts once, and is answered there', async () => {
  const { server, session, rig, card, pick } = await setUp();
  session.question({ id: 'name', question: 'What name?' });
  await card();
  server.restart();
  server.intercept = ({ url }) =>
    url.startsWith(ADDRESS) ? Promise.reject(new TypeError('Failed to fetch')) : undefined;
  await rig.configure({ others: [{ id: 'c2', url: 'http://127.0.0.1:4175' }] });
  await pass(5_000);
  await card();
  expect(await pick('Skip')).toEqual({ status: 'done' });
  await pass(3_000);
  expect(rig.cards).toEqual([]);
});

test('looking at a session gives it a stream, which shows its activity and its queue', async () => {
  const { session, rig, command, view } = await setUp({ crowded: true });
  session.call('shell', { comando: 'make' });
  rig.watch(session.id);
  await command('queue', { text: 'Then lint' });
  await pass();
  expect(view()).toMatchObject({ activity: 'in shell: make', queue: [{ text: 'Then lint' }] });
  session.finish();
  await pass(0);
  expect(view()?.queue).toEqual([]);
});

test('of many sessions, a check reports only those that changed', async () => {
  const { server, session, rig, reads } = await setUp();
  for (let n = 0; n < 300; n++) server.start(`Old ${n}`).finish();
  const reported: string[] = [];
  const { backend } = rig.options;
  const connect: typeof backend.connect = (context) => {
    const driver = backend.connect(context);
    const snapshot = driver.snapshot.bind(driver);
    driver.snapshot = async () => {
      const result = await snapshot();
      reported.push(...(result.sessions ?? []).map(({ id }) => id));
      return result;
    };
    return driver;
  };
  rig.options.backend = { ...backend, connect };
  await rig.restartBrowser();
  await pass(3_000);
  expect(reported.splice(0)).toHaveLength(301);
  const others = () => reads('') - reads('/sessions');
  const before = others();
  session.say('Still here.');
  await pass(5_000);
  expect(reported).toEqual([session.id]);
  expect(others() - before).toBeLessThan(5);
});

test('hundreds of unchanged questions are rarely read again, and the list keeps its pace', async () => {
  const { server, rig, reads } = await setUp();
  for (let n = 0; n < 300; n++) server.start(`Asks ${n}`).question({ id: 'q', question: 'Why?' });
  await pass(2_000);
  expect(rig.cards.filter(({ partial }) => !partial)).toHaveLength(300);
  const [lists, pendings] = [reads('/sessions'), reads('/pending')];
  await pass(5_000);
  expect(reads('/sessions') - lists).toBeGreaterThanOrEqual(19);
  expect(reads('/pending') - pendings).toBeLessThanOrEqual(80);
});
