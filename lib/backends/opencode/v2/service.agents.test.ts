import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failure, question } from '@/e2e/servers/opencode/scripted-model';
import { execute, shell, subagent, write } from '@/e2e/servers/opencode-2/tools';
import { opencode } from '..';
import { pair } from './pairing';
import { until, useRealService } from './testing/real';

const setUp = useRealService(['shell', 'edit', 'shop_*']);

test('a link pairs once, and its token can get another', async () => {
  const { service, rig } = await setUp();
  const link = new URL(await service.pairingLink());
  const { url, secret } = await pair(link, fetch);
  expect(url).toBe(service.url);
  await expect(pair(link, fetch)).rejects.toThrow('used already');

  // Three days on, by our clock alone.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * 86_400_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const tokens: string[] = [];
  await rig.configure({
    secret,
    async fetch(address, init) {
      const response = await fetch(address, init);
      if (address.includes('/auth/connect/')) tokens.push((await response.clone().json()).token);
      return response;
    },
  });
  await until(() => expect(tokens).toHaveLength(1));
  const { connection } = rig.options;
  await expect(
    opencode.test({ connection, secret: tokens[0], fetch } as never),
  ).resolves.toBeUndefined();
  await expect(opencode.test({ connection, secret: 'typo', fetch } as never)).rejects.toThrow(
    'opencode service get password',
  );
});

test('Deny and Skip leave nothing to resume, where a bare refusal does', async () => {
  const { service, project, rig, start, cards, ended } = await setUp();
  const denied = await start(shell('touch denied'), write('denied', 'text'));
  await cards(2);
  expect(await rig.pick('Deny')).toEqual({ status: 'done' });
  await cards(0);
  const skipped = await start(question('Which?', 'This'));
  await cards();
  expect(await rig.pick('Skip')).toEqual({ status: 'done' });
  await cards(0);
  const bare = await start(shell('touch denied'));
  const [{ id }] = await cards();
  await service.call(`/api/session/${bare}/permission/${id}/reply`, { decision: 'reject' });
  const before = await Promise.all([denied, skipped, bare].map(ended));
  // The stop can come too late to help, so it is the note that must be there.
  expect(before.map((text) => text.includes('End your turn'))).toEqual([true, true, false]);
  await until(() => expect(rig.session(bare)?.state).toBe('stopped'));
  await start(shell('touch lost'));
  await cards();

  await service.stopService();
  await until(() => expect(JSON.stringify(rig.status)).toContain('OpenCode is not running'));
  await service.startService();
  await until(async () => expect(await service.transcript(bare)).toContain('"notice":"restart"'));
  rig.inbox.refresh();
  await cards(0);
  expect(await Promise.all([denied, skipped].map(ended))).toEqual(before.slice(0, 2));
  expect(existsSync(join(project, 'denied'))).toBe(false);
  expect(rig.decisions.slice(0, 3)).toMatchObject(
    ['Denied', 'Denied', 'Skipped'].map((decision) => ({ decision, where: 'here' })),
  );
});

test('Request changes reaches a sub-agent, which carries on', async () => {
  const { rig, start, cards, ended } = await setUp();
  const parent = await start(subagent(shell('make')));
  await cards();
  expect(rig.inbox.waiting()[0].source.ancestry).toEqual([
    'Work',
    expect.stringContaining('Helper'),
  ]);
  expect(rig.session(parent)?.state).toBe('waiting');
  await rig.pick('Request changes', { note: 'Use ninja' });
  expect(await ended(parent)).toMatch(/Heard: .*Heard: .*Use ninja/);
});

test('"always" releases another session, and covers the next command of the project', async () => {
  const { project, rig, start, cards, ended } = await setUp();
  await start(shell('touch first'));
  await cards();
  const second = await start(shell('touch second'));
  const [first, other] = await cards(2);
  expect(first.choices.at(-1)?.alsoSettles).toEqual([other.id]);
  await rig.pick('Always allow');
  await ended(second);
  await ended(await start(shell('touch third')));
  expect(['second', 'third'].map((name) => existsSync(join(project, name)))).toEqual([true, true]);
});

test('odd questions are shown and answered as written', async () => {
  const { rig, start, cards, ended } = await setUp();
  const text = 'Run these?\nrm -r build\nmake docs';
  const options = [' a, b ', '<b>'].map((label) => ({ label, description: '' }));
  const questions = [
    { header: 'One', question: text, options },
    { header: 'Many', question: 'More?', options, multiple: true },
    { header: 'None', question: 'Else?', options: [] },
  ];
  const id = await start({ tool: 'question', input: { questions } });
  expect(await cards()).toMatchObject([
    { questions: [{ text, options }, { multiple: true }, { allowsOwnWords: true }] },
  ]);
  const replies = [
    { picked: [' a, b '], ownWords: 'twice' },
    { picked: ['<b>'], ownWords: 'and “this”' },
    { picked: [], ownWords: '' },
  ];
  expect(await rig.pick('Send answer', { replies })).toEqual({ status: 'done' });
  expect(await ended(id)).toMatch(/Heard: .* a, b , twice.*<b>, and “this”.*Unanswered/);
});

test("an MCP tool's arguments are shown, and its forms are answered with their types", async () => {
  const { rig, start, cards, ended, untilMcpTool } = await setUp();
  await untilMcpTool();
  const properties = {
    name: { type: 'string' },
    count: { type: 'integer', minimum: 1 },
    size: { type: 'string', oneOf: [{ const: 's', title: 'Small' }] },
    extras: { type: 'array', items: { anyOf: [{ const: 'bag', title: 'A bag' }] } },
    gift: { type: 'boolean' },
  };
  const form = { message: 'Confirm the order', requestedSchema: { type: 'object', properties } };
  const page = { mode: 'url', message: 'Pay', url: 'https://shop.example/pay', elicitationId: '1' };
  const values = { name: 'Ada', count: 2, size: 's', extras: ['bag'], gift: false };
  const types = ['text', 'number', 'one-of', 'some-of', 'boolean'];
  for (const [input, card, label, heard] of [
    [
      form,
      { fields: types.map((type) => ({ type })) },
      'Send answer',
      { action: 'accept', content: values },
    ],
    [form, { message: form.message }, 'Decline', { action: 'cancel' }],
    [page, { url: page.url, fields: [] }, 'Send answer', { action: 'accept' }],
  ] as const) {
    const id = await start(execute(`return await tools.shop.ask(${JSON.stringify(input)})`));
    expect(JSON.stringify(await cards())).toMatch(
      /Use shop_ask.*"label":"message".*tools.shop.ask/,
    );
    await rig.pick('Allow once');
    expect(await cards()).toMatchObject([{ kind: 'form', ...card }]);
    expect(await rig.pick(label, { values: input === form ? values : {} })).toEqual({
      status: 'done',
    });
    await ended(id);
    await until(() =>
      expect(JSON.parse(rig.session(id)?.lastMessage?.slice('Heard: '.length) ?? '')).toEqual(
        heard,
      ),
    );
  }
});

test('failures and retries are told with their reasons, also to a worker that missed them', async () => {
  const { service, project, rig } = await setUp();
  const model = { providerID: 'local', id: 'unknown' };
  const expected = [
    [
      await service.start(project, 'Model', 'Hello', { model }),
      'failed',
      'Model unavailable: local/unknown',
    ],
    [await service.start(project, 'Key', failure(401, 'Bad key')), 'failed', 'Bad key'],
    [await service.start(project, 'Limit', failure(429, 'Slow down')), 'retrying', 'Slow down'],
  ];
  const states = () => expected.map(([id]) => [id, rig.session(id)?.state, rig.session(id)?.error]);
  await until(() => expect(states()).toEqual(expected));
  await rig.restartBrowser();
  await until(() => expect(states()).toEqual(expected));
});

test('a session takes a stop, and a message once, and a queued one can be removed', async () => {
  const { rig, start, cards, ended } = await setUp();
  const id = await start(shell('make'));
  await cards();
  await rig.command(id, 'message', { text: 'Never mind', attemptId: 'queued' });
  await until(() =>
    expect(rig.session(id)).toMatchObject({ branch: 'trunk', queue: [{ text: 'Never mind' }] }),
  );
  await rig.command(id, 'remove', { messageId: rig.session(id)?.queue?.[0].id });
  await rig.command(id, 'stop');
  await cards(0);
  await until(() => expect(rig.session(id)).toMatchObject({ state: 'stopped', queue: [] }));
  await until(() => expect(rig.decisions).toMatchObject([{ decision: 'Withdrawn' }]));

  const send = () => rig.command(id, 'message', { text: 'Try later', attemptId: 'reply' });
  expect([await send(), await send()]).toEqual(Array(2).fill({ status: 'done', message: 'Sent.' }));
  await until(() =>
    expect(rig.session(id)).toMatchObject({ state: 'finished', lastMessage: 'Heard: Try later' }),
  );
  expect((await ended(id)).match(/"text":"(Try later|Never mind)"/g)).toEqual([
    '"text":"Try later"',
  ]);
});
