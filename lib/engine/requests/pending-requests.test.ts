import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { approval, session } from '@/lib/inbox/testing/scripted-backend';
import { pass, scriptedRig } from '@/lib/inbox/testing/scripted-rig';
import { stringify } from '@/lib/model/json';
import { reportCard, reportRequest } from '../report';

const slowly = () => new Promise((resolve) => setTimeout(resolve, 1_000));
const resolved = (id: string) => ({
  sessionId: 's1',
  steps: [{ kind: 'request', id, action: 'end', resolution: 'allowed' } as const],
});
const withText = (id: string, text: string) =>
  approval(id, { details: [{ type: 'code', label: 'Input', text }] });

function silenceConsole() {
  const spies = [vi.spyOn(console, 'error'), vi.spyOn(console, 'warn')];
  for (const spy of spies) spy.mockImplementation(() => {});
  onTestFinished(() => void vi.restoreAllMocks());
}

describe('a read against the stream', () => {
  it('does not close what was raised after it began', async () => {
    const { rig, server } = await scriptedRig();
    server.delay = slowly;
    server.set({});
    await pass(10);
    server.emit({ payload: { requests: [reportCard(approval('a'))] } });
    await pass(5_000);
    expect(rig.badge?.text).toBe('1');
  });

  it.each([
    ['was answered', resolved('a')],
    ['lost its turn', { payload: { covers: [{}] } }],
  ])('does not open what %s after it began', async (_, event) => {
    const { rig, server } = await scriptedRig();
    server.delay = slowly;
    server.set({ requests: [approval('a')] });
    await pass(10);
    server.state.requests = [];
    server.emit(event);
    await pass(5_000);
    expect(new Set(rig.badges.map(({ text }) => text))).toEqual(new Set(['']));
  });

  it('reopens what the server announced as answered and then kept, with no second alert', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    await pass(1_000);
    server.emit(resolved('a'));
    await pass(100);
    server.set({});
    await pass(5_000);
    expect([rig.badge?.text, rig.alerted, rig.decisions]).toEqual(['1', ['c1/s1/a'], []]);
  });
});

it('takes a placeholder and the request that replaces it for one request', async () => {
  const { rig, server } = await scriptedRig();
  server.set({ extra: { requests: [{ sessionId: 's1', kind: 'approval' }] } });
  await pass(10_000);
  expect([rig.badge?.text, rig.alerted.length, rig.cards[0].choices]).toEqual(['1', 1, []]);
  server.set({ requests: [approval('a')], extra: {} });
  await pass(10_000);
  expect([rig.cards.map(({ id }) => id), rig.alerted.length, rig.decisions]).toEqual([
    ['a'],
    1,
    [],
  ]);
  server.set({ requests: [] });
  await pass(100);
  expect(rig.onScreen.size).toBe(0);
});

it('takes an id that is used again for other content for a new request', async () => {
  const { rig, server } = await scriptedRig();
  server.set({ requests: [withText('a', 'ls')] });
  await pass(1_000);
  await rig.pick('Allow once');
  server.state.requests = [withText('a', 'rm x')];
  server.emit({ payload: { requests: server.state.requests.map(reportCard) } });
  await pass(1_000);
  expect([rig.badge?.text, new Set(rig.alerted).size]).toEqual(['1', 2]);
});

it.each(['\uD800', '__proto__', '', 'a/b#c?d', '..', 'x'.repeat(2_000)])(
  'counts, announces and answers a request with the odd id number %$',
  async (id) => {
    const { rig, server } = await scriptedRig();
    const sessionId = id || 's1';
    server.set({
      sessions: [session(sessionId)],
      requests: [approval(id, { sessionId }), approval('plain')],
    });
    await pass(1_000);
    await rig.boot();
    await pass(1_000);
    expect([rig.badge?.text, rig.onScreen.size]).toEqual(['2', 2]);
    expect(Math.max(...rig.alerted.map(({ length }) => length))).toBeLessThan(500);
    await rig.companion.pressButton(rig.alerted[0], 0);
    expect(server.answers).toMatchObject([[id, { choiceId: 'yes' }]]);
  },
);

it('counts a request whose card cannot be built, beside the others', async () => {
  silenceConsole();
  const { rig, server } = await scriptedRig();
  const deep = JSON.parse(`${'['.repeat(10_000)}${']'.repeat(10_000)}`);
  const requests = [
    reportRequest({ sessionId: 's1', id: 'a', kind: 'approval' }, () =>
      withText('a', stringify(deep)),
    ),
    reportCard(approval('b', { wire: deep })),
    reportCard(approval('c')),
  ];
  server.set({ extra: { requests } });
  await pass(10_000);
  expect([rig.badge?.text, rig.onScreen.size]).toEqual(['3', 3]);
  expect(rig.cards.map(({ unanswerable }) => Boolean(unanswerable))).toEqual([true, true, false]);
});

it('names a throw while reading an event as our own fault, logs it, and recovers', async () => {
  silenceConsole();
  const { rig, server } = await scriptedRig();
  server.state.requests = [approval('a')];
  server.emit({ sessionId: 's1', steps: [null as never] });
  await pass(100);
  expect(rig.badge).toMatchObject({
    text: '1',
    title: expect.stringContaining('an error of its own'),
  });
  expect(rig.logged).toContainEqual(expect.objectContaining({ name: 'failed' }));
  await pass(15_000);
  expect(rig.status.state).toBe('online');
});

it('bounds the checkpoint as a whole: detail goes, and the count stays', async () => {
  const { rig, server } = await scriptedRig();
  const requests = Array.from({ length: 400 }, (_, n) =>
    withText(`r${n}`, 'x'.repeat(n ? 30_000 : 5e6)),
  );
  server.set({ requests });
  await pass(15_000);
  expect([...rig.saved.values()].join('').length).toBeLessThan(3_000_000);
  server.delay = slowly;
  await rig.boot();
  expect([rig.inbox.count(), rig.cards[0].partial, rig.cards[0].choices]).toEqual([400, true, []]);
  const alerts = rig.alerted.length;
  await pass(10_000);
  expect([rig.cards.filter(({ partial }) => partial), rig.alerted.length, rig.decisions]).toEqual([
    [],
    alerts,
    [],
  ]);
});

it('records a request that was settled while the browser was closed', async () => {
  const { rig, server } = await scriptedRig();
  server.set({ requests: [approval('a'), approval('b')] });
  await pass(1_000);
  server.state = {
    ...server.state,
    requests: [approval('b')],
    problem: { cause: 'unreachable', message: 'Down.' },
  };
  await rig.restartBrowser();
  await pass(5_000);
  await rig.boot();
  server.state.problem = undefined;
  await pass(5_000);
  await rig.restartBrowser();
  await pass(5_000);
  expect(rig.decisions).toMatchObject([
    { key: 'c1/s1/a', decision: 'Settled elsewhere', where: 'elsewhere' },
  ]);
});

it('records nothing for a session that the user stops following', async () => {
  const { rig, server } = await scriptedRig();
  server.set({ requests: [approval('a')] });
  await pass(1_000);
  server.set({ requests: [], sessions: [], extra: { removed: ['s1'], covers: [] } });
  await pass(5_000);
  expect([rig.badge?.text, rig.decisions]).toEqual(['', []]);
});
