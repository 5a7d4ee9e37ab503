import { expect, it } from 'vitest';
import { approval, session } from '@/lib/inbox/testing/scripted-backend';
import { pass, scriptedRig } from '@/lib/inbox/testing/scripted-rig';
import type { Step } from '@/lib/model/decoder';

const START: Step = { kind: 'turn', action: 'start' };
const END: Step = { kind: 'turn', action: 'end', ending: 'finished' };
const FAIL: Step = { ...END, ending: 'failed', output: 'Bad key (401)' };
const say = (text: string): Step => ({ kind: 'message', action: 'whole', id: text, text });

async function watching() {
  const { rig, server } = await scriptedRig({ alerts: { onFinish: true, onFailure: true } });
  server.set({ sessions: [session('s1', { state: 'not-running', lastTurn: '1' })] });
  await pass(50);
  const tell = async (...steps: Step[]) => {
    for (const step of steps) server.emit({ sessionId: 's1', steps: [step] });
    await pass(2_500);
  };
  return { rig, server, tell };
}

it('announces a turn of no length once, with its whole message, until it is dismissed', async () => {
  const { rig, server, tell } = await watching();
  const message = 'word '.repeat(2_000);
  await tell(START, say(message), END, END);
  server.set({ sessions: [session('s1', { state: 'not-running', lastTurn: '2' })] });
  await pass(2_000);
  await rig.boot();
  await pass(2_000);
  expect(rig.alerted).toEqual(['ended:c1/s1']);
  expect(rig.inbox.turns()).toMatchObject([{ ending: 'finished', message, reply: { id: 'send' } }]);
  expect(rig.badge).toMatchObject({
    text: '',
    dot: true,
    title: expect.stringContaining('Your turn'),
  });
  rig.inbox.dismissTurn(rig.inbox.turns()[0].key);
  expect([rig.inbox.turns(), rig.badge?.dot]).toEqual([[], false]);
});

it.each([
  ['before its end', [START, FAIL, END]],
  ['after its end', [START, END, FAIL]],
  ['with no start', [FAIL]],
])('reports a failure that is told %s, and quotes no earlier turn', async (_, steps) => {
  const { rig, tell } = await watching();
  await tell(START, say('All good'), END);
  await tell(...steps);
  expect(rig.alerted).toHaveLength(2);
  expect(rig.onScreen.get('ended:c1/s1')).toMatchObject({
    title: 'Session failed: Session s1',
    message: 'Bad key (401)',
  });
  expect(rig.session('s1')).toMatchObject({ state: 'failed', error: 'Bad key (401)' });
});

it('announces nothing for a stop, or for a failure that another model makes good', async () => {
  const { rig, tell } = await watching();
  await tell(START, FAIL, START);
  await tell({ ...END, ending: 'stopped' }, END);
  expect([rig.alerted, rig.inbox.turns(), rig.session('s1')?.state]).toEqual([[], [], 'stopped']);
});

it('takes an ending back when the session runs again', async () => {
  const { rig, tell } = await watching();
  await tell(START, END);
  expect(rig.inbox.sessions()).toMatchObject([{ unread: true }]);
  await tell(START);
  expect([rig.inbox.turns(), rig.inbox.sessions()[0].unread]).toEqual([[], false]);
});

it('notices turns that fell between two checks, even while the worker slept', async () => {
  const { rig, server } = await watching();
  await pass(2_000);
  rig.kill();
  await pass(30_000);
  server.state.sessions = [
    session('old', { state: 'finished', lastTurn: '1', updatedAt: Date.now() - 3_600_000 }),
    session('new', { state: 'finished', lastTurn: '1', updatedAt: Date.now() - 1_000 }),
  ];
  await rig.boot();
  await pass(2_000);
  expect(rig.alerted).toEqual(['ended:c1/new']);
});

it('shows a retry with its reason, and a tool call with its target', async () => {
  const { rig, tell } = await watching();
  await tell(START, { kind: 'retry', action: 'start', label: 'Rate limited' });
  expect(rig.session('s1')).toMatchObject({ state: 'retrying', error: 'Rate limited' });
  await tell({
    kind: 'tool',
    id: 't',
    action: 'start',
    label: 'shell',
    text: '{"command":"make"}',
  });
  expect(rig.session('s1')).toMatchObject({ state: 'running', activity: 'in shell: make' });
});

it('lets a parent wait with its sub-agents, and end only after them', async () => {
  const { rig, server } = await watching();
  const tree = (top: 'running' | 'finished', sub: 'running' | 'finished') => [
    session('top', { state: top }),
    session('s1', { state: sub, parentId: 'top' }),
  ];
  const states = [];
  for (const change of [
    { sessions: tree('running', 'running'), requests: [approval('a', { silent: true })] },
    { sessions: tree('finished', 'running') },
    { requests: [] },
  ]) {
    server.set(change);
    await pass(2_000);
    states.push(rig.session('top')?.state);
  }
  expect([states, rig.alerted]).toEqual([['waiting', 'waiting', 'running'], []]);
  server.set({ sessions: tree('finished', 'finished') });
  await pass(2_000);
  expect(rig.alerted).toEqual(['ended:c1/top']);
});
