import { describe, expect, test } from 'vitest';
import { finish, pass } from '@/lib/inbox/testing/rig';
import { NoordenRig, watching } from './testing/noorden-rig';

const page = () => new Response('<html>', { headers: { 'content-type': 'text/html' } });

describe('the connection test', () => {
  test('passes on the default routes, sends no cookie, and leaves nothing behind', async () => {
    const noorden = new NoordenRig();
    noorden.server.addSession();
    const credentials: unknown[] = [];
    noorden.proxy = (url, init, forward) => {
      credentials.push(init.credentials);
      return forward(url, init);
    };
    expect(await finish(noorden.test())).toBeUndefined();
    expect(credentials).toEqual(['omit', 'omit', 'omit']);
    expect([...noorden.server.streams, ...noorden.server.posted]).toEqual([]);
  });

  test.each([
    [{ listRoute: '/all' }, 'The list route failed (GET /all)'],
    [{ historyRoute: '/log/{id}' }, 'The history route failed (GET /log/sess_1)'],
    [{ streamRoute: '/v1/sessions/{id}/events' }, 'The stream route failed'],
    [{ keyHeader: 'X-Key' }, 'refused the API key'],
    [{ keyHeader: 'Cookie' }, 'cannot be used'],
    [{ postRoute: '/events' }, 'needs {id}'],
    [{ postRoute: 'https://other.test/{id}' }, 'must stay on https://noorden.test'],
    [{ listRoute: '' }, 'enter the sessions'],
    [{ denyWord: 'allow' }, 'two different words'],
  ])('names the fault in %j', async (options, words) => {
    const noorden = new NoordenRig(options);
    noorden.server.addSession();
    expect((await finish(noorden.test()))?.message).toContain(words);
  });
});

describe('a bad server', () => {
  test.each([
    ['wrong-secret', () => new Response(null, { status: 401 })],
    ['server-error', () => new Response(null, { status: 500 })],
    ['wrong-server', page],
    ['wrong-server', () => Response.redirect('https://other.test')],
  ])('is %s, closes nothing, is retried politely and recovers', async (cause, reply) => {
    const { noorden, server, id } = await watching();
    server.askConfirmation(id, 'find');
    await pass(10);
    const { proxy } = noorden;
    let tries = 0;
    noorden.proxy = async () => {
      tries++;
      return reply();
    };
    await pass(120_000);
    expect(noorden.rig.status).toMatchObject({ state: 'offline', problem: { cause } });
    expect(tries).toBeLessThan(16);
    expect(server.streams).toEqual([]);
    const outcome = await noorden.answer({ choiceId: 'allow' });
    expect([outcome.status, noorden.cards.length]).toEqual(['failed', 1]);
    noorden.proxy = proxy;
    await pass(31_000);
    expect(noorden.rig.status.state).toBe('online');
  });

  test('that says 429 hears nothing on any route until Retry-After is over', async () => {
    const { noorden, server, id } = await watching();
    server.askConfirmation(id, 'find');
    server.rateLimit(60);
    await pass(1_000);
    server.requests.length = 0;
    server.dropStreams();
    noorden.rig.inbox.refresh();
    const outcome = await noorden.answer({ choiceId: 'allow' });
    expect(outcome).toEqual({ status: 'failed', message: expect.stringMatching(/Try again in/) });
    await noorden.start();
    await pass(57_000);
    expect(server.requests).toEqual([]);
    expect(noorden.rig.status).toMatchObject({ problem: { cause: 'rate-limited' } });
    await pass(4_000);
    expect(noorden.rig.status.state).toBe('online');
  });

  test('with one unreadable session says so, and the others carry on', async () => {
    const noorden = new NoordenRig({ sessions: 'mistyped, real' });
    noorden.server.addSession({ id: 'real', status: 'idle' });
    await noorden.start();
    await pass(10_000);
    noorden.server.askConfirmation('real', 'find');
    await pass(4_500);
    expect(noorden.cards).toHaveLength(1);
    expect(noorden.rig.status).toMatchObject({
      state: 'offline',
      problem: { message: expect.stringContaining('mistyped') },
    });
  });
});

test('options that cannot be used keep what waited, and contact nothing', async () => {
  const { noorden, server, id } = await watching();
  server.askConfirmation(id, 'find');
  await pass(50);
  noorden.secret = '';
  server.requests.length = 0;
  await noorden.start();
  expect(noorden.rig.status).toMatchObject({ problem: { cause: 'misconfigured' } });
  expect([noorden.cards.length, server.requests]).toEqual([1, []]);
});
