import { describe, expect, test } from 'vitest';
import type { EventBody } from '@/e2e/servers/noorden/session';
import { Bench, pass, useFakeClock, watching } from './testing/in-process';

useFakeClock();

const seqsOf = ({ logged }: Bench) => logged.flatMap(({ seq }) => seq ?? []);

async function narrated() {
  const { bench, server, id } = await watching();
  return async (...events: EventBody[]) => {
    for (const event of events) server.emit(id, event);
    await pass(500);
    return bench.session(id);
  };
}

describe('state', () => {
  test('follows start-up, with a second attempt at the skills', async () => {
    const after = await narrated();
    const mounting = {
      type: 'agent.skills_mounting',
      skills: [{ name: 'xlsx', files: 40 }],
      files: 40,
    };
    expect(await after({ type: 'session.sandbox_starting' })).toMatchObject({
      state: 'starting',
      activity: 'starting the sandbox',
    });
    expect((await after({ type: 'session.sandbox_started', ms: 2_500 }))?.activity).toBe(
      'sandbox ready in 2.5 s',
    );
    expect((await after(mounting))?.activity).toBe('mounting skills (40 files)');
    expect((await after(mounting))?.activity).toBe('mounting skills (40 files), attempt 2');
    expect(await after({ type: 'agent.skills_mounted' })).toMatchObject({
      state: 'running',
      activity: undefined,
    });
  });

  test('is not held up by a phase that never ends', async () => {
    const after = await narrated();
    expect(
      await after({ type: 'session.sandbox_starting' }, { type: 'agent.message', text: 'Hi' }),
    ).toMatchObject({ state: 'running', lastMessage: 'Hi' });
  });

  test.each([
    ['retrying', [{ type: 'session.status_rescheduled' }]],
    ['retrying', [{ type: 'session.error', recoverable: true }]],
    ['failed', [{ type: 'session.error', fatal: true }]],
    ['failed', [{ type: 'session.error' }, { type: 'session.status_terminated' }]],
    [
      'finished',
      [{ type: 'session.error' }, { type: 'agent.message' }, { type: 'session.status_idle' }],
    ],
    ['finished', [{ type: 'session.status_terminated' }]],
    ['stopped', [{ type: 'user.interrupt' }, { type: 'session.status_idle' }]],
  ])('is %s after %j', async (state, events) => {
    const after = await narrated();
    expect((await after(...events))?.state).toBe(state);
  });

  test('takes latency and usage from model spans', async () => {
    const after = await narrated();
    const end = { type: 'span.model_request_end', usage: { inputTokens: 100, outputTokens: 7 } };
    await after(end, { type: 'span.model_request_start' });
    const session = await after(end);
    expect(session?.usage).toEqual({ input: 200, output: 14 });
    expect(session?.facts).toContainEqual({ label: 'Last model call', value: '0.5 s' });
  });
});

describe('commands', () => {
  test('a repeated message is stored once, and a stop stops', async () => {
    const { bench, server, id } = await watching();
    const run = (commandId: string, attemptId: string) =>
      bench.finish(bench.watcher.command(id, { commandId, attemptId, text: 'Go on' }));
    expect(bench.session(id)?.commands.map(({ label }) => label)).toEqual(['Send message', 'Stop']);
    const outcomes = [await run('send', 'a'), await run('send', 'a'), await run('stop', 'b')];
    expect(outcomes.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
    expect(server.posted).toMatchObject([
      { type: 'user.message', content: [{ text: 'Go on' }] },
      { type: 'user.interrupt', idempotencyKey: 'int-b' },
    ]);
    expect(bench.session(id)?.state).toBe('stopped');
  });

  test("a refusal is given in the server's words", async () => {
    const { bench, server, id } = await watching();
    server.emit(id, { type: 'session.status_terminated' });
    const call = { commandId: 'send', attemptId: 'a', text: 'Go on' };
    expect(await bench.finish(bench.watcher.command(id, call))).toEqual({
      status: 'failed',
      message: 'Noorden refused it (409): The session has terminated.',
    });
    expect(bench.session(id)?.commands).toEqual([]);
  });
});

describe('the log', () => {
  test('is taken once and in order, whatever the stream skips or repeats', async () => {
    const { bench, server, id } = await watching();
    const [stream] = server.streams;
    stream.mute = true;
    const missed = server.emit(id, { type: 'agent.message', text: 'First' });
    stream.mute = false;
    server.emit(id, { type: 'agent.message', text: 'Second' });
    await pass(50);
    stream.write(`data: ${JSON.stringify(missed)}\n\n`);
    await pass(50);
    expect(seqsOf(bench)).toEqual([1, 2, 3]);
    expect(bench.session(id)?.lastMessage).toBe('Second');
  });

  test('may skip numbers, which costs one read', async () => {
    const { bench, server } = await watching();
    server.requests.length = 0;
    for (const seq of [10, 20, 30]) {
      server.streams[0].write(`data: {"type":"agent.thinking","seq":${seq}}\n\n`);
      await pass(50);
    }
    expect(seqsOf(bench)).toEqual([1, 10, 20, 30]);
    expect(server.requests.filter((request) => request.includes('/events?'))).toHaveLength(1);
  });

  test('is read page by page, and resumed from the stored position', async () => {
    const bench = new Bench();
    const { server } = bench;
    const id = server.addSession();
    server.pageSize = 2;
    server.answerElsewhere(id, server.askConfirmation(id, 'find'));
    await bench.start();
    expect([seqsOf(bench), bench.settled]).toEqual([[1, 2, 3, 4, 5, 6], []]);
    server.requests.length = 0;
    await bench.start();
    expect(new Set(server.requests.join().match(/afterSeq=\d+/g))).toEqual(new Set(['afterSeq=6']));
  });

  test('is read again for an inspector that lacks it', async () => {
    const { bench, id } = await watching();
    bench.logged.length = 0;
    bench.watcher.inspect([id]);
    await pass(100);
    expect(bench.logged).toMatchObject([{ origin: 'replay', seq: 1 }]);
  });

  test('is caught up with when its stream has gone mute', async () => {
    const { bench, server, id } = await watching();
    server.streams[0].mute = true;
    server.askConfirmation(id, 'find');
    await pass(1_100);
    expect(bench.cards).toHaveLength(1);
  });
});

describe('many sessions', () => {
  test('are all seen with four streams', async () => {
    const bench = new Bench();
    const ids = Array.from({ length: 12 }, () => bench.server.addSession());
    await bench.start();
    for (const id of ids) bench.server.askConfirmation(id, 'find');
    await pass(1_100);
    expect(bench.cards).toHaveLength(12);
    expect(bench.server.streams).toHaveLength(4);
  });

  test('are not called seen until each has been read', async () => {
    const bench = new Bench();
    const ids = Array.from({ length: 100 }, () => bench.server.addSession());
    for (const id of ids) bench.server.askConfirmation(id, 'find');
    bench.dormant = true;
    await bench.start();
    expect(bench.watcher.status().state).toBe('connecting');
    await pass(3_000);
    expect([bench.watcher.status().state, bench.cards.length]).toEqual(['online', 100]);
  });

  test.each([
    [{ agents: 'agent_mine' }, ['mine', 'child']],
    [{ sessions: 'theirs' }, ['theirs']],
  ])('can be narrowed to %j', async (options, expected) => {
    const bench = new Bench(options);
    const { server } = bench;
    server.addSession({ id: 'mine', agentId: 'agent_mine' });
    server.addSession({ id: 'child', parentId: 'mine' });
    server.addSession({ id: 'theirs' });
    for (const id of server.sessions.keys()) server.askConfirmation(id, 'find');
    await bench.start();
    expect(bench.cards.map(({ sessionId }) => sessionId)).toEqual(expected);
  });

  test('can be typed where there is no list', async () => {
    const bench = new Bench({ sessions: 'a, b' });
    bench.server.hasList = false;
    for (const id of ['a', 'b']) bench.server.addSession({ id, status: 'idle' });
    await bench.start();
    bench.server.askConfirmation('b', 'find');
    await pass(2_500);
    expect([bench.watcher.status().state, bench.cards.length]).toEqual(['online', 1]);
  });
});

describe('with nothing running', () => {
  async function resting() {
    const { bench, server, id } = await watching();
    server.emit(id, { type: 'session.status_idle' });
    await pass(5_000);
    bench.dormant = true;
    await pass(5_000);
    const refreshed = async () => {
      server.requests.length = 0;
      await pass(30_000);
      bench.watcher.refresh();
      await pass(1_000);
      return server.requests;
    };
    return { bench, server, id, refreshed };
  }

  test('no stream is open, and each refresh makes one check', async () => {
    const { bench, server, id, refreshed } = await resting();
    expect(await refreshed()).toEqual([
      'GET /v1/sessions',
      `GET /v1/sessions/${id}/events?afterSeq=2`,
    ]);
    expect(server.streams).toEqual([]);
    // The list says idle before and after, which is why the history is read too.
    server.askConfirmation(id, 'find');
    await refreshed();
    expect(bench.cards).toHaveLength(1);
  });

  test('a list that shows changes is the whole check', async () => {
    const { bench, id, refreshed } = await resting();
    bench.proxy = async (url, init, forward) => {
      const reply = await forward(url, init);
      return url.endsWith('/sessions')
        ? Response.json([{ id, status: 'idle', lastSeq: 2 }])
        : reply;
    };
    await refreshed();
    expect(await refreshed()).toEqual(['GET /v1/sessions']);
  });
});
