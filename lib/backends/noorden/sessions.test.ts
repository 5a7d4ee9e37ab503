import { describe, expect, test } from 'vitest';
import type { EventBody } from '@/e2e/servers/noorden/session';
import { finish, pass } from '@/lib/inbox/testing/rig';
import { NoordenRig, watching } from './testing/noorden-rig';

const seqsOf = ({ rig }: NoordenRig) => [...new Set(rig.logged.flatMap(({ seq }) => seq ?? []))];

async function narrated() {
  const { noorden, server, id } = await watching();
  return async (...events: EventBody[]) => {
    for (const event of events) server.emit(id, event);
    await pass(500);
    return noorden.session(id);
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

  test('is the list’s when start-up says no more', async () => {
    const noorden = new NoordenRig();
    const id = noorden.server.addSession({ status: 'new' });
    noorden.server.emit(id, { type: 'session.sandbox_starting' });
    await noorden.start();
    expect(noorden.session(id)?.state).toBe('starting');
    await pass(35_000);
    expect(noorden.session(id)?.state).toBe('idle');
  });

  test('ends once for a whole turn between two checks, and not for a wait', async () => {
    const noorden = new NoordenRig();
    const { server } = noorden;
    const id = server.addSession({ status: 'idle' });
    await noorden.start();
    server.answerElsewhere(id, server.askConfirmation(id, 'find'));
    server.emit(id, { type: 'agent.message', text: 'Done' });
    server.emit(id, { type: 'session.status_idle' });
    await pass(5_000);
    expect(noorden.rig.inbox.turns()).toMatchObject([{ ending: 'finished', message: 'Done' }]);
    server.askCustomTool(id, 'quote');
    await pass(12_000);
    expect(noorden.rig.alerted.filter((alert) => alert.startsWith('ended'))).toHaveLength(1);
  });

  test('has no turn after start-up alone', async () => {
    const noorden = new NoordenRig();
    await noorden.start();
    const id = noorden.server.addSession({ status: 'new' });
    for (const type of [
      'session.sandbox_starting',
      'agent.skills_mounted',
      'session.status_idle',
    ]) {
      noorden.server.emit(id, { type });
      await pass(3_000);
    }
    expect([noorden.session(id)?.state, noorden.rig.inbox.turns()]).toEqual(['idle', []]);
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
    expect([session?.usage, session?.context]).toEqual([{ input: 200, output: 14 }, { used: 107 }]);
    expect(session?.facts).toContainEqual({ label: 'Last model call', value: '0.5 s' });
  });
});

describe('commands', () => {
  test('a repeated message is stored once, and a stop stops', async () => {
    const { noorden, server, id } = await watching();
    const run = (commandId: string, attemptId: string) =>
      finish(
        noorden.rig.inbox.command(
          { connectionId: 'c1', sessionId: id },
          { commandId, attemptId, text: 'Go on' },
        ),
      );
    expect(noorden.session(id)?.commands.map(({ label }) => label)).toEqual([
      'Send message',
      'Stop',
    ]);
    const outcomes = [await run('send', 'a'), await run('send', 'a'), await run('stop', 'b')];
    expect(outcomes.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
    expect(server.posted).toMatchObject([
      { type: 'user.message', content: [{ text: 'Go on' }] },
      { type: 'user.interrupt', idempotencyKey: expect.stringMatching(/^int-./) },
    ]);
    expect(noorden.session(id)?.state).toBe('stopped');
  });

  test("a refusal is given in the server's words", async () => {
    const { noorden, server, id } = await watching();
    server.emit(id, { type: 'session.status_terminated' });
    const call = { commandId: 'send', attemptId: 'a', text: 'Go on' };
    expect(
      await finish(noorden.rig.inbox.command({ connectionId: 'c1', sessionId: id }, call)),
    ).toEqual({
      status: 'failed',
      message: 'Noorden refused it (409): The session has terminated.',
    });
    expect(noorden.session(id)?.commands).toEqual([]);
  });
});

describe('the log', () => {
  test('is taken once and in order, whatever the stream skips or repeats', async () => {
    const { noorden, server, id } = await watching();
    const [stream] = server.streams;
    stream.mute = true;
    const missed = server.emit(id, { type: 'agent.message', text: 'First' });
    stream.mute = false;
    server.emit(id, { type: 'agent.message', text: 'Second' });
    await pass(50);
    stream.write(`data: ${JSON.stringify(missed)}\n\n`);
    await pass(50);
    expect(seqsOf(noorden)).toEqual([1, 2, 3]);
    expect(noorden.session(id)?.lastMessage).toBe('Second');
  });

  test('may skip numbers', async () => {
    const { noorden, server } = await watching();
    const data: object[] = [];
    noorden.proxy = async (url, init, forward) =>
      url.includes('/events?') ? Response.json({ data, hasMore: false }) : forward(url, init);
    for (const seq of [10, 20, 30]) {
      data.push({ type: 'agent.thinking', seq });
      server.streams[0].write(`data: ${JSON.stringify(data.at(-1))}\n\n`);
      await pass(100);
    }
    expect(seqsOf(noorden)).toEqual([1, 10, 20, 30]);
  });

  test('is read page by page, and resumed from the stored position', async () => {
    const noorden = new NoordenRig();
    const { server } = noorden;
    const id = server.addSession();
    server.pageSize = 2;
    server.answerElsewhere(id, server.askConfirmation(id, 'find'));
    await noorden.start();
    expect([seqsOf(noorden), noorden.settled]).toEqual([[1, 2, 3, 4, 5, 6], []]);
    await pass(2_000);
    server.requests.length = 0;
    await noorden.start();
    expect(new Set(server.requests.join().match(/afterSeq=\d+/g))).toEqual(new Set(['afterSeq=6']));
  });

  test('is read again for an inspector that lacks it', async () => {
    const { noorden, id } = await watching();
    noorden.rig.logged.length = 0;
    noorden.rig.watch(id);
    await pass(100);
    expect(noorden.rig.logged).toMatchObject([{ origin: 'replay', seq: 1 }]);
  });

  test('is caught up with when its stream has gone mute', async () => {
    const { noorden, server, id } = await watching();
    server.streams[0].mute = true;
    server.askConfirmation(id, 'find');
    await pass(1_100);
    expect(noorden.cards).toHaveLength(1);
  });
});

describe('many sessions', () => {
  test('are all seen with four streams', async () => {
    const noorden = new NoordenRig();
    const ids = Array.from({ length: 12 }, () => noorden.server.addSession());
    await noorden.start();
    for (const id of ids) noorden.server.askConfirmation(id, 'find');
    await pass(1_100);
    expect(noorden.cards).toHaveLength(12);
    expect(noorden.server.streams).toHaveLength(4);
  });

  test('are not called seen until each has been read', async () => {
    const noorden = new NoordenRig();
    const ids = Array.from({ length: 200 }, () => noorden.server.addSession());
    for (const id of ids) noorden.server.askConfirmation(id, 'find');
    await noorden.start();
    expect(noorden.rig.status.state).toBe('connecting');
    await pass(10_000);
    expect([noorden.rig.status.state, noorden.cards.length]).toEqual(['online', 200]);
  });

  test.each([
    [{ agents: 'agent_mine' }, ['mine', 'child']],
    [{ sessions: 'theirs' }, ['theirs']],
  ])('can be narrowed to %j', async (options, expected) => {
    const noorden = new NoordenRig(options);
    const { server } = noorden;
    server.addSession({ id: 'mine', agentId: 'agent_mine' });
    server.addSession({ id: 'child', parentId: 'mine' });
    server.addSession({ id: 'theirs' });
    for (const id of server.sessions.keys()) server.askConfirmation(id, 'find');
    await noorden.start();
    expect(noorden.cards.map(({ sessionId }) => sessionId)).toEqual(expected);
  });

  test('leave no row in History when they are no longer followed', async () => {
    const { noorden, server, id } = await watching();
    server.askConfirmation(id, 'find');
    await pass(1_000);
    await noorden.configure({ agents: 'agent_other' });
    await pass(5_000);
    expect([noorden.cards, noorden.settled]).toEqual([[], []]);
  });

  test.each([
    [{ hasMore: true, nextCursor: 'two' }, ['a', 'b'], 'online'],
    [{ hasMore: true }, ['a'], 'offline'],
  ])('are all read from a list paged by %j, or the gap is named', async (paging, ids, state) => {
    const noorden = new NoordenRig();
    for (const id of ['a', 'b']) noorden.server.addSession({ id });
    noorden.proxy = async (url, init, forward) => {
      if (url.endsWith('/sessions')) return Response.json({ data: [{ id: 'a' }], ...paging });
      return url.endsWith('?cursor=two')
        ? Response.json({ data: [{ id: 'b' }], hasMore: false })
        : forward(url, init);
    };
    await noorden.start();
    expect(noorden.rig.inbox.sessions().map(({ session }) => session.id)).toEqual(ids);
    expect(noorden.rig.status.state).toBe(state);
  });

  test('count each request once through addresses with and without the version', async () => {
    const { noorden, server, id } = await watching();
    for (let n = 0; n < 6; n++) server.addSession();
    await noorden.rig.configure({ others: [{ id: 'c2', url: 'https://noorden.test/v1' }] });
    server.askConfirmation(id, 'find');
    await pass(3_000);
    expect([noorden.rig.badge?.text, server.streams.length]).toEqual(['1', 4]);
  });

  test('can be typed where there is no list', async () => {
    const noorden = new NoordenRig({ sessions: 'a, b' });
    noorden.server.hasList = false;
    for (const id of ['a', 'b']) noorden.server.addSession({ id, status: 'idle' });
    await noorden.start();
    noorden.server.askConfirmation('b', 'find');
    await pass(2_500);
    expect([noorden.rig.status.state, noorden.cards.length]).toEqual(['online', 1]);
  });
});

describe('with nothing running', () => {
  async function resting() {
    const { noorden, server, id } = await watching();
    server.emit(id, { type: 'session.status_idle' });
    await pass(5_000);
    await pass(16 * 60_000);
    const refreshed = async () => {
      server.requests.length = 0;
      await pass(30_000);
      noorden.rig.inbox.refresh();
      await pass(1_000);
      return server.requests;
    };
    return { noorden, server, id, refreshed };
  }

  test('no stream is open, and each refresh makes one check', async () => {
    const { noorden, server, id, refreshed } = await resting();
    expect(await refreshed()).toEqual([
      'GET /v1/sessions',
      `GET /v1/sessions/${id}/events?afterSeq=2`,
    ]);
    expect(server.streams).toEqual([]);
    // The list says idle before and after, which is why the history is read too.
    server.askConfirmation(id, 'find');
    await refreshed();
    expect(noorden.cards).toHaveLength(1);
  });

  test('a list that shows changes is the whole check', async () => {
    const { noorden, id, refreshed } = await resting();
    noorden.proxy = async (url, init, forward) => {
      const reply = await forward(url, init);
      return url.endsWith('/sessions')
        ? Response.json([{ id, status: 'idle', lastSeq: 2 }])
        : reply;
    };
    await refreshed();
    expect(await refreshed()).toEqual(['GET /v1/sessions']);
  });
});

test('a session without a title is named after its work', async () => {
  const noorden = new NoordenRig();
  const id = noorden.server.addSession();
  await noorden.start();
  for (const text of ['hi', 'Quote forty oak chairs', 'yes, go on'])
    noorden.server.emit(id, { type: 'user.message', content: [{ text }] });
  await pass(5_000);
  expect(noorden.session(id)?.title).toBe('Quote forty oak chairs');
});
