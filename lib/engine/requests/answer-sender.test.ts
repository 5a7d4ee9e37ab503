import { expect, it } from 'vitest';
import { approval } from '@/lib/inbox/testing/scripted-backend';
import { ADDRESS, pass, scriptedRig } from '@/lib/inbox/testing/scripted-rig';
import type { Delivery } from '@/lib/model/delivery';
import type { AgentRequest } from '@/lib/model/request';
import type { Resolution } from '@/lib/model/resolution';

const UNKNOWN: Delivery = { result: 'unknown', message: 'No reply.' };
const FORM = { kind: 'form', message: 'Name?', fields: [] } as Partial<AgentRequest>;
const after = (ms: number, delivery: Delivery) => () =>
  new Promise<Delivery>((resolve) => setTimeout(resolve, ms, delivery));

async function waitingOn(...requests: AgentRequest[]) {
  const { rig, server } = await scriptedRig();
  server.set({ requests });
  await pass(4_000);
  const settle = (resolution?: Resolution, ours?: boolean) =>
    server.set({
      requests: [],
      extra: { settled: [{ sessionId: 's1', id: 'a', resolution, ours }] },
    });
  return { rig, server, settle };
}

it('sends one answer for two gestures, and records it as made here', async () => {
  const { rig, server } = await waitingOn(approval('a'));
  const results = await Promise.all([rig.pick('Allow once'), rig.pick('Allow once')]);
  await pass(50);
  expect(results.map(({ status }) => status)).toEqual(['done', 'failed']);
  expect(server.answers).toHaveLength(1);
  expect(rig.decisions).toMatchObject([
    { asked: 'Run a command: npm test', decision: 'Allowed', where: 'here', waitedMs: 4000 },
  ]);
});

it('records our answer as ours when the server announces it before replying', async () => {
  const { rig, server, settle } = await waitingOn(approval('a'));
  server.deliver = after(5_000, { result: 'accepted' });
  void rig.pick('Allow once');
  await pass(10);
  settle('allowed');
  await pass(6_000);
  expect(rig.settled).toMatchObject([{ decision: { where: 'here' }, answer: { choiceId: 'yes' } }]);
});

it.each([
  [
    'allowed elsewhere',
    {},
    'allowed',
    undefined,
    'gone',
    { decision: 'Allowed', where: 'elsewhere' },
  ],
  [
    'lost in a restart',
    {},
    'withdrawn',
    undefined,
    'gone',
    { decision: 'Withdrawn', where: 'elsewhere' },
  ],
  ['denied', {}, 'denied', undefined, 'done', { decision: 'Denied', unconfirmed: true }],
  ['gone', {}, undefined, undefined, 'unknown', { decision: 'Outcome unknown', unconfirmed: true }],
  ['declined by us', FORM, 'declined', true, 'done', { decision: 'Declined', where: 'here' }],
] as const)(
  'after a refusal with no reply, says that the request was %s',
  async (_, more, resolution, ours, status, row) => {
    const { rig, server, settle } = await waitingOn(approval('a', more));
    server.deliver = after(1_000, UNKNOWN);
    const result = rig.pick('Deny');
    await pass(10);
    settle(resolution, ours);
    await pass(5_000);
    expect(await result).toMatchObject({ status });
    expect(rig.decisions).toMatchObject([row]);
  },
);

it('owes typed text back unless the server is known to have taken it', async () => {
  const { rig, server, settle } = await waitingOn(approval('a', FORM));
  server.deliver = async () => UNKNOWN;
  expect(await rig.pick('Allow once', { values: { name: 'Atlas' } })).toMatchObject({
    status: 'unknown',
  });
  expect(rig.inbox.waiting()).toMatchObject([{ unconfirmed: true, sending: false }]);
  settle('answered');
  await pass(5_000);
  expect(rig.settled).toMatchObject([{ answer: undefined, decision: { unconfirmed: true } }]);
});

it('remembers an answer that was on its way when the worker died', async () => {
  const { rig, server, settle } = await waitingOn(approval('a'));
  server.deliver = () => new Promise(() => {});
  void rig.pick('Allow once');
  await pass(0);
  await rig.boot();
  await pass(50);
  expect(rig.inbox.waiting()).toMatchObject([
    { sending: false, failure: expect.stringContaining('restarted') },
  ]);
  settle('allowed');
  await pass(5_000);
  expect(rig.decisions).toMatchObject([{ decision: 'Allowed', where: 'here' }]);
});

it('can be tried again after the driver throws', async () => {
  const { rig, server } = await waitingOn(approval('a'));
  const { deliver } = server;
  server.deliver = () => Promise.reject(new Error('No tabs'));
  expect(await rig.pick('Allow once')).toMatchObject({ status: 'failed' });
  server.deliver = deliver;
  expect(await rig.pick('Allow once')).toMatchObject({ status: 'done' });
});

it.each([
  ['its secret is changed', { secret: 'new' }],
  ['it is paused', { connection: { url: ADDRESS, paused: true } }],
  ['its address is changed', { connection: { url: 'http://localhost:1' } }],
])('sends and records one answer although %s meanwhile', async (_, change) => {
  const { rig, server } = await waitingOn(approval('a'));
  server.deliver = after(3_000, { result: 'accepted' });
  const first = rig.pick('Allow once');
  await pass(10);
  await rig.configure(change);
  await pass(100);
  expect(await rig.inbox.answer('c1/s1/a', { choiceId: 'no' })).toMatchObject({ status: 'failed' });
  await pass(5_000);
  expect([(await first).status, server.answers.length]).toEqual(['done', 1]);
  expect(rig.decisions).toMatchObject([{ decision: 'Allowed', where: 'here' }]);
});

it('sends nothing for content that the server has replaced unannounced', async () => {
  const { rig, server } = await waitingOn(approval('a'));
  server.state.requests = [
    approval('a', { details: [{ type: 'code', label: 'Command', text: 'rm x' }] }),
  ];
  expect(await rig.pick('Allow once')).toMatchObject({ status: 'gone' });
  await pass(1_000);
  expect([server.answers, rig.alerted.length, rig.badge?.text]).toEqual([[], 2, '1']);
});

it('sends nothing with the fingerprint of another card', async () => {
  const { rig, server } = await waitingOn(approval('a'));
  expect(await rig.pick('Allow once', { fingerprint: 'other' })).toMatchObject({
    status: 'failed',
  });
  expect(server.answers).toEqual([]);
});

const denyingAll = (id: string, alsoSettles: string[]) =>
  approval(id, { choices: [{ id: 'no', label: 'Deny', role: 'refuse', alsoSettles }] });

it('refuses a choice that would settle a request which the person did not see', async () => {
  const { rig, server } = await waitingOn(denyingAll('a', ['b', 'c']));
  expect(await rig.pick('Deny', { alsoSettles: ['b'] })).toMatchObject({ status: 'failed' });
  expect(server.answers).toEqual([]);
});

it('counts as done each denial that the first one carried out', async () => {
  const { rig, server } = await waitingOn(
    denyingAll('a', ['b', 'c']),
    denyingAll('b', ['a', 'c']),
    denyingAll('c', ['a', 'b']),
  );
  server.deliver = async () => {
    server.state.requests = [];
    return { result: 'accepted' };
  };
  const together = await Promise.all([rig.pick('Deny', {}, 'a'), rig.pick('Deny', {}, 'b')]);
  await pass(100);
  const later = await rig.inbox.answer('c1/s1/c', { choiceId: 'no' });
  expect([...together, later].map(({ status }) => status)).toEqual(['done', 'done', 'done']);
  expect(server.answers).toHaveLength(1);
  expect(rig.decisions).toMatchObject(Array(3).fill({ decision: 'Denied', where: 'here' }));
});

it('keeps a dismissed request away, also after the browser restarts, and sends nothing', async () => {
  const choices = [
    { id: 'x', label: 'Dismiss', role: 'other' as const, resolution: 'dismissed' as const },
  ];
  const { rig, server } = await waitingOn(approval('a', { choices, nonBlocking: true }));
  await rig.pick('Dismiss');
  await pass(100);
  await rig.restartBrowser();
  await pass(1_000);
  expect([server.answers, rig.badge?.text]).toEqual([[], '']);
  expect(rig.decisions).toMatchObject([{ decision: 'Dismissed' }]);
});

it('raises an alert for an answer that fails with no inbox in view', async () => {
  const { rig, server } = await waitingOn(approval('a'));
  server.deliver = async () => ({ result: 'refused', message: 'It broke.' });
  await rig.companion.answer('c1/s1/a', { choiceId: 'yes' });
  expect(rig.onScreen.get('c1/s1/a')).toMatchObject({ message: 'It broke.' });
});

it.each([
  [false, true],
  [true, false],
])('logs an answer unless it is a secret (secret: %s)', async (secret, isLogged) => {
  const questions = [
    { id: 'q', text: 'PIN?', options: [], multiple: false, allowsOwnWords: true, secret },
  ];
  const { rig, server } = await waitingOn(approval('a', { kind: 'question', questions }));
  server.deliver = async () => {
    await server.contexts[0].post({
      sessionId: 's1',
      url: ADDRESS,
      body: { pin: '4711' },
      via: { landingPath: '/' },
    });
    return { result: 'accepted' };
  };
  await rig.pick('Allow once');
  expect(
    rig.logged.filter(({ origin }) => origin === 'sent').map(({ data }) => data.includes('4711')),
  ).toEqual([isLogged]);
});
