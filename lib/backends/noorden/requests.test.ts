import { describe, expect, test } from 'vitest';
import { pass } from '@/lib/inbox/testing/rig';
import type { Answer } from '@/lib/model/request';
import { NoordenRig, watching } from './testing/noorden-rig';

const result = (text: string, isError = false): Answer => ({
  choiceId: 'send',
  result: { text, isError },
});

function requiresAction(toolUseId: string, reason = 'custom_tool') {
  return {
    type: 'session.requires_action',
    reason,
    pendingToolCalls: [{ toolUseId, name: 'quote' }],
  };
}

async function withCard(kind: 'approval' | 'tool-result') {
  const { noorden, server, id } = await watching({ alwaysTools: 'quote' });
  const toolUseId =
    kind === 'approval'
      ? server.askConfirmation(id, 'bash', { command: 'make' })
      : server.askCustomTool(id, 'quote');
  await pass(10);
  const answer = (given: Answer) => noorden.answer(given);
  return { noorden, server, id, toolUseId, answer };
}

describe('custom tools', () => {
  test('get a card with their input after five seconds unanswered', async () => {
    const { noorden, server, id } = await watching();
    server.askCustomTool(id, 'quote', { age: 41 });
    await pass(4_900);
    expect(noorden.cards).toEqual([]);
    expect(noorden.session(id)).toMatchObject({
      state: 'running',
      activity: 'waiting for the result of quote',
    });
    await pass(200);
    expect(noorden.cards).toMatchObject([
      { kind: 'tool-result', details: [{ text: '{\n  "age": 41\n}' }] },
    ]);
    expect(noorden.session(id)?.state).toBe('waiting');
  });

  test.each(['streamed', 'polled'])(
    'never get one if the backend answers in time (%s)',
    async (how) => {
      const { noorden, server, id } = await watching();
      if (how === 'polled') {
        noorden.proxy = async (url, init, forward) =>
          url.includes('/stream') ? new Response(null, { status: 404 }) : forward(url, init);
        server.dropStreams();
      }
      const call = server.askCustomTool(id, 'quote');
      await pass(4_950);
      server.answerElsewhere(id, call);
      await pass(10_000);
      expect([...noorden.cards, ...noorden.settled]).toEqual([]);
    },
  );

  test('can be marked from the card as always, or never, for people', async () => {
    const { noorden, server, id } = await watching();
    server.askCustomTool(id, 'quote');
    await pass(5_100);
    const [always, never] = noorden.cards[0].preferences ?? [];
    noorden.options = never.options;
    await noorden.start();
    await pass(10_000);
    expect(noorden.cards).toEqual([]);

    noorden.options = always.options;
    await noorden.start();
    server.askCustomTool(id, 'quote');
    await pass(10);
    expect(noorden.cards).toHaveLength(2);
  });

  test('get none in a session with nobody to answer, which announces no pause', async () => {
    const { noorden, server, id } = await watching();
    const child = server.addSession({ parentId: id });
    server.askCustomTool(child, 'quote');
    await pass(6_000);
    expect(noorden.cards).toEqual([]);
    expect(noorden.session(child)?.parentId).toBe(id);
  });

  test('count once however often the pause is announced, even after a restart', async () => {
    const { noorden, server, id, toolUseId } = await withCard('tool-result');
    server.emit(id, requiresAction(toolUseId));
    await pass(10);
    expect(noorden.cards).toHaveLength(1);
    server.answerElsewhere(id, toolUseId);
    await pass(10);
    await noorden.start();
    server.emit(id, requiresAction(toolUseId));
    await pass(6_000);
    expect(noorden.cards).toEqual([]);
    expect(noorden.settled).toEqual(['Answered']);
  });

  test('get a card again when the pause is repeated after an interrupt', async () => {
    const { noorden, server, id, toolUseId } = await withCard('tool-result');
    server.interrupt(id);
    await pass(3_000);
    expect([noorden.cards, noorden.session(id)?.state, noorden.rig.inbox.turns()]).toEqual([
      [],
      'stopped',
      [],
    ]);
    server.emit(id, requiresAction(toolUseId));
    await pass(6_000);
    expect(noorden.cards).toMatchObject([
      { id: toolUseId, details: [{ text: '{}' }], warnings: [] },
    ]);
  });

  test('with inputs of 11 MB keep a small checkpoint, and are whole after a restart', async () => {
    const { noorden, server, id } = await watching({ alwaysTools: 'quote' });
    for (let n = 0; n < 11; n++) server.askCustomTool(id, 'quote', 'x'.repeat(2 ** 20));
    await pass(2_000);
    expect([...noorden.rig.saved.values()].join('').length).toBeLessThan(50_000);
    await noorden.start();
    expect(noorden.cards.map(({ choices }) => choices.length)).toEqual(Array(11).fill(1));
  });

  test('ignore an unknown reason, and warn when the input is nowhere', async () => {
    const { noorden, server, id } = await watching();
    server.emit(id, requiresAction('toolu_a', 'budget'));
    server.emit(id, requiresAction('toolu_b'));
    await pass(6_000);
    expect(noorden.cards).toMatchObject([
      { id: 'toolu_b', warnings: [expect.stringContaining('does not show')] },
    ]);
  });

  test('still count when they name no id', async () => {
    const { noorden, server, id } = await watching();
    server.emit(id, { ...requiresAction('t'), pendingToolCalls: [{ name: 'quote' }] });
    await pass(6_000);
    expect(noorden.cards).toMatchObject([
      { choices: [], details: [{ text: expect.stringContaining('"quote"') }] },
    ]);
  });
});

describe('approvals', () => {
  test('open at once when marked as asking, with the whole input', async () => {
    const { noorden, server, id } = await watching();
    const input = { command: 'rm -r out', cwd: '/srv' };
    server.emit(id, {
      type: 'agent.tool_use',
      toolUseId: 't',
      name: 'bash',
      input,
      evaluatedPermission: 'ask',
    });
    await pass(5);
    expect(noorden.cards).toMatchObject([
      {
        kind: 'approval',
        title: 'Run a command',
        details: [{ text: 'rm -r out' }, { text: expect.stringContaining('/srv') }],
      },
    ]);
  });

  test.each([
    ['agent.tool_use', undefined, 1],
    ['agent.mcp_tool_use', undefined, 1],
    ['agent.tool_use', 'agent.tool_result', 0],
    ['agent.mcp_tool_use', 'agent.mcp_tool_result', 0],
    ['agent.tool_use', 'user.interrupt', 0],
    ['agent.tool_use', 'agent.message', 0],
    ['agent.tool_use', 'session.error', 0],
    ['agent.tool_use', 'session.requires_action', 0],
  ])('an unmarked %s, then %s, then idle leaves %i', async (type, between, left) => {
    const { noorden, server, id } = await watching();
    server.emit(id, { type, toolUseId: 't', name: 'find' });
    await pass(10_000);
    expect(noorden.cards).toEqual([]);
    if (between) server.emit(id, { type: between, toolUseId: 't' });
    server.emit(id, { type: 'session.status_idle' });
    await pass(10);
    expect(noorden.cards).toHaveLength(left);
  });

  test.each(['user.interrupt', 'session.status_terminated'])(
    'are withdrawn by %s',
    async (type) => {
      const { noorden, server, id } = await withCard('approval');
      server.emit(id, { type });
      await pass(2_000);
      expect(noorden.cards).toEqual([]);
      expect(noorden.settled).toEqual(['Withdrawn']);
    },
  );

  test('close when their session is deleted, but not when the list only omits it', async () => {
    const { noorden, server, id } = await withCard('approval');
    noorden.proxy = async (url, init, forward) =>
      url.endsWith('/sessions') ? Response.json({ data: [] }) : forward(url, init);
    await pass(25_000);
    expect(noorden.cards).toHaveLength(1);
    server.sessions.delete(id);
    await pass(25_000);
    expect(noorden.cards).toEqual([]);
    expect(noorden.rig.status.state).toBe('online');
  });
});

describe('answers', () => {
  test.each([
    [{ choiceId: 'allow' }, { decision: 'allow' }],
    [
      { choiceId: 'deny', note: ' Too wide ' },
      { decision: 'deny', reason: 'Too wide' },
    ],
  ])('a confirmation is posted: %j', async (given, sent) => {
    const { noorden, server, toolUseId, answer } = await withCard('approval');
    expect(await answer(given)).toEqual({ status: 'done' });
    expect(server.posted).toMatchObject([{ type: 'user.tool_confirmation', toolUseId, ...sent }]);
    expect(noorden.cards).toEqual([]);
  });

  test('a result is posted with its error flag and the agreed key', async () => {
    const { server, toolUseId, answer } = await withCard('tool-result');
    expect(await answer(result('No rate', true))).toEqual({ status: 'done' });
    expect(server.posted).toMatchObject([
      {
        content: [{ type: 'text', text: 'No rate' }],
        isError: true,
        idempotencyKey: `ctr-${toolUseId}`,
      },
    ]);
  });

  test('a result that lost the race is reported, though the server acknowledged it', async () => {
    const { noorden, server, id, toolUseId, answer } = await withCard('tool-result');
    noorden.beforePost = () => server.answerElsewhere(id, toolUseId, '120 a month');
    expect(await answer(result('90 a month'))).toEqual({
      status: 'gone',
      message: expect.stringContaining('120 a month'),
    });
  });

  test('a denial that came too late says that the call was allowed', async () => {
    const { server, id, toolUseId, answer } = await withCard('approval');
    server.answerElsewhere(id, toolUseId);
    expect(await answer({ choiceId: 'deny' })).toEqual({
      status: 'gone',
      message: expect.stringMatching(/allowed/i),
    });
  });

  test('a lost reply is settled by reading the log', async () => {
    const { noorden, answer } = await withCard('approval');
    noorden.proxy = async (url, init, forward) => {
      const reply = await forward(url, init);
      if (init.method === 'POST') throw new TypeError('Failed to fetch');
      return reply;
    };
    expect(await answer({ choiceId: 'allow' })).toEqual({ status: 'done' });
  });

  test('a failed post keeps the card, and its retry has the same key', async () => {
    const { noorden, server, answer } = await withCard('approval');
    const bodies: unknown[] = [];
    noorden.proxy = async (url, init, forward) =>
      init.body && bodies.push(init.body) === 1
        ? new Response(null, { status: 502 })
        : forward(url, init);
    expect(await answer({ choiceId: 'allow' })).toEqual({
      status: 'unknown',
      message: expect.stringMatching(/^The post route(?!.*is safe)/),
    });
    expect(noorden.cards).toHaveLength(1);
    expect(await answer({ choiceId: 'allow' })).toEqual({ status: 'done' });
    expect(bodies[1]).toBe(bodies[0]);
    expect(server.posted[0].idempotencyKey).toBeTruthy();
  });

  test('only a result is said to be safe to send again', async () => {
    const { noorden, answer } = await withCard('tool-result');
    noorden.proxy = async (url, init, forward) =>
      init.body ? new Response(null, { status: 502 }) : forward(url, init);
    expect((await answer(result('90'))).message).toContain('Sending it again is safe.');
  });

  test('the body and the decision follow the options, and need no echo in the log', async () => {
    const noorden = new NoordenRig({
      wrapsEvents: false,
      allowWord: 'approve',
      postRoute: '/in/{id}',
    });
    const id = noorden.server.addSession();
    noorden.server.askConfirmation(id, 'find');
    const posts: unknown[] = [];
    noorden.proxy = async (url, init, forward) => {
      if (!init.body) return forward(url, init);
      posts.push([new URL(url).pathname, JSON.parse(String(init.body))]);
      return new Response(null, { status: 202 });
    };
    await noorden.start();
    const outcome = await noorden.answer({ choiceId: 'allow' });
    expect(posts).toMatchObject([[`/in/${id}`, { decision: 'approve' }]]);
    await pass(30_000);
    expect([outcome.status, noorden.cards]).toEqual(['done', []]);
  });
});
