import { describe, expect, test } from 'vitest';
import { noorden } from '.';
import { Bench, pass, useFakeClock, watching } from './testing/in-process';

useFakeClock();

const page = () => new Response('<html>', { headers: { 'content-type': 'text/html' } });

describe('the connection test', () => {
  test('passes on the default routes, sends no cookie, and leaves nothing behind', async () => {
    const bench = new Bench();
    bench.server.addSession();
    const credentials: unknown[] = [];
    bench.proxy = (url, init, forward) => {
      credentials.push(init.credentials);
      return forward(url, init);
    };
    expect(await bench.finish(noorden.test(bench.access))).toBeUndefined();
    expect(credentials).toEqual(['omit', 'omit', 'omit']);
    expect([...bench.server.streams, ...bench.server.posted]).toEqual([]);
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
    const bench = new Bench(options);
    bench.server.addSession();
    expect((await bench.finish(noorden.test(bench.access)))?.message).toContain(words);
  });
});

describe('a bad server', () => {
  test.each([
    ['wrong-secret', () => new Response(null, { status: 401 })],
    ['server-error', () => new Response(null, { status: 500 })],
    ['wrong-server', page],
    ['wrong-server', () => Response.redirect('https://other.test')],
  ])('is %s, closes nothing, is retried politely and recovers', async (cause, reply) => {
    const { bench, server, id } = await watching();
    server.askConfirmation(id, 'find');
    await pass(10);
    const { proxy } = bench;
    let tries = 0;
    bench.proxy = async () => {
      tries++;
      return reply();
    };
    await pass(120_000);
    expect(bench.watcher.status()).toMatchObject({ state: 'offline', problem: { cause } });
    expect(tries).toBeLessThan(16);
    expect(server.streams).toEqual([]);
    const outcome = await bench.finish(bench.watcher.answer(bench.cards[0], { choiceId: 'allow' }));
    expect([outcome.status, bench.cards.length]).toEqual(['failed', 1]);
    bench.proxy = proxy;
    await pass(31_000);
    expect(bench.watcher.status().state).toBe('online');
  });

  test('that says 429 hears nothing on any route until Retry-After is over', async () => {
    const { bench, server, id } = await watching();
    server.askConfirmation(id, 'find');
    server.rateLimit(60);
    await pass(1_000);
    server.requests.length = 0;
    server.dropStreams();
    bench.watcher.refresh();
    const outcome = await bench.finish(bench.watcher.answer(bench.cards[0], { choiceId: 'allow' }));
    expect(outcome).toEqual({ status: 'failed', message: expect.stringMatching(/Try again in/) });
    await pass(58_000);
    expect(server.requests).toEqual([]);
    expect(bench.watcher.status()).toMatchObject({ problem: { cause: 'rate-limited' } });
    await pass(3_000);
    expect(bench.watcher.status().state).toBe('online');
  });

  test('with one unreadable session says so, and the others carry on', async () => {
    const bench = new Bench({ sessions: 'mistyped, real' });
    bench.server.addSession({ id: 'real', status: 'idle' });
    await bench.start();
    await pass(10_000);
    bench.server.askConfirmation('real', 'find');
    await pass(4_500);
    expect(bench.cards).toHaveLength(1);
    expect(bench.watcher.status()).toMatchObject({
      state: 'offline',
      problem: { message: expect.stringContaining('mistyped') },
    });
  });
});

test('options that cannot be used keep what waited, and contact nothing', async () => {
  const { bench, server, id } = await watching();
  server.askConfirmation(id, 'find');
  await pass(10);
  bench.secret = '';
  server.requests.length = 0;
  await bench.start();
  expect(bench.watcher.status()).toMatchObject({ problem: { cause: 'misconfigured' } });
  expect([bench.cards.length, server.requests]).toEqual([1, []]);
});
