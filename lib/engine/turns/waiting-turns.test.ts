import { describe, expect, it } from 'vitest';
import { approval, session } from '@/lib/inbox/testing/scripted-backend';
import { ADDRESS, pass, scriptedRig } from '@/lib/inbox/testing/scripted-rig';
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
  await pass(0);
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

const ended = (id: string, lastTurn: string, more = {}) =>
  session(id, { state: 'finished', lastTurn, turnEndedAt: Date.now(), ...more });

async function waitingTurn(more = {}) {
  const { rig, server, tell } = await watching();
  await tell(START, say('All green.'), END);
  const listed = ended('s1', '2', more);
  server.set({ sessions: [listed] });
  await pass(1_000);
  const [turn] = rig.inbox.turns();
  expect(turn).toMatchObject({ message: 'All green.' });
  return { rig, server, tell, turn, listed };
}

describe('a turn that waits', () => {
  it('outlives the browser under its key, unannounced, and Done outlives it too', async () => {
    const { rig, turn } = await waitingTurn();
    await rig.restartBrowser();
    expect(rig.inbox.turns()).toEqual([turn]);
    await pass(5_000);
    expect([rig.inbox.turns(), rig.alerted.length]).toEqual([[turn], 1]);
    rig.inbox.dismissTurn(turn.key);
    await pass(50);
    await rig.restartBrowser();
    await pass(5_000);
    expect([rig.inbox.turns(), rig.alerted.length]).toEqual([[], 1]);
  });

  it('outlives its session, and takes a reply again when that comes back', async () => {
    const { rig, server, turn, listed } = await waitingTurn();
    server.set({ sessions: [] });
    await pass(5_000);
    expect(rig.inbox.turns()).toEqual([{ ...turn, reply: undefined, isSessionGone: true }]);
    server.set({ sessions: [{ ...listed, lastTurn: 'renamed', updatedAt: Date.now() }] });
    await pass(5_000);
    expect([rig.inbox.turns(), rig.alerted.length]).toEqual([[turn], 1]);
  });

  it('outlives an edit of the address, which brings no old turns of another server', async () => {
    const { rig, server, turn } = await waitingTurn();
    server.state.sessions = [ended('other', '1')];
    await rig.configure({ connection: { url: `${ADDRESS}2` } });
    await pass(5_000);
    expect(rig.inbox.turns()).toMatchObject([{ key: turn.key }]);
  });

  it('is back, and not announced again, after work that was no turn', async () => {
    const { rig, server, turn, listed } = await waitingTurn();
    server.set({ sessions: [{ ...listed, state: 'running' }] });
    await pass(5_000);
    expect(rig.inbox.turns()).toEqual([]);
    server.set({ sessions: [listed] });
    await pass(5_000);
    expect([rig.inbox.turns(), rig.alerted.length]).toEqual([[turn], 1]);
  });

  it('gives way to a turn that ended while the browser was closed', async () => {
    const { rig, server, turn } = await waitingTurn();
    rig.kill();
    await pass(60_000);
    const later = ended('s1', '3', { lastMessage: 'Deployed.' });
    server.state.sessions = [later, ended('new', '1', { state: 'failed', error: 'No key' })];
    await pass(3_600_000);
    await rig.restartBrowser();
    await pass(5_000);
    expect(rig.inbox.turns()).toMatchObject([
      { message: 'Deployed.', endedAt: later.turnEndedAt },
      { ending: 'failed', error: 'No key' },
    ]);
    expect(rig.drafts).toEqual([{ key: turn.key, session: 'Session s1' }]);
  });

  it('is a finish only once its background work has ended', async () => {
    const { rig, server, tell } = await watching();
    const running = (stillRunning: string[]) =>
      server.emit({ sessionId: 's1', session: { stillRunning } });
    const title = () => rig.onScreen.get('ended:c1/s1')?.title;
    running(['sleep 40']);
    await tell(START, END);
    expect([title(), rig.inbox.turns()[0].stillRunning]).toEqual([
      'Session paused: Session s1',
      ['sleep 40'],
    ]);
    running([]);
    await pass(1_000);
    await tell(START, END);
    await pass(10_000);
    expect([title(), rig.alerted.length]).toEqual(['Session finished: Session s1', 2]);

    running(['npm run dev']);
    await tell(START, END);
    running([]);
    await pass(10_000);
    expect([title(), rig.alerted.length]).toEqual(['Session finished: Session s1', 4]);
  });
});

it('announces the turn of a terminal that quits as the turn ends', async () => {
  const { rig, server } = await watching();
  for (const step of [START, say('Bye'), END]) server.emit({ sessionId: 's1', steps: [step] });
  server.set({ sessions: [] });
  await pass(2_000);
  expect(rig.inbox.turns()).toMatchObject([{ message: 'Bye', isSessionGone: true }]);
  expect([rig.inbox.sessions(), rig.alerted.length]).toEqual([[], 1]);
});

it.each([0, 300, 700, 1_200])(
  'announces a turn once if the worker dies after %i ms',
  async (ms) => {
    const { rig, server, tell } = await watching();
    await tell(START);
    const stale = rig.saved.get('sessions') ?? '';
    server.emit({ sessionId: 's1', steps: [END] });
    server.state.sessions = [ended('s1', '2')];
    await pass(ms);
    rig.saved.set('sessions', stale);
    await rig.boot();
    await pass(5_000);
    expect([rig.inbox.turns().length, rig.alerted.length]).toEqual([1, 1]);
  },
);

it('brings no old turn on a new connection, nor later, however many sessions there are', async () => {
  const { rig, server } = await scriptedRig();
  rig.kill();
  rig.saved.clear();
  server.state.sessions = Array.from({ length: 1_000 }, (_, n) =>
    ended(`s${n}`, '1', { updatedAt: Date.now() }),
  );
  for (let starts = 0; starts < 2; starts++) {
    await pass(1_000);
    await rig.restartBrowser();
    await pass(5_000);
  }
  expect(rig.inbox.turns()).toEqual([]);
  expect(rig.saved.get('turns')?.length).toBeLessThan(40_000);
});

it.each([
  ['a stream that is behind the list', 1_000, 1],
  ['a server whose clock was set back', 3_600_000, 2],
])('counts turns rightly on %s', async (_, backMs, turns) => {
  const { rig, server } = await watching();
  const listed = ended('s1', '2');
  server.set({ sessions: [listed] });
  await pass(2_000);
  const time = (listed.turnEndedAt ?? 0) - backMs;
  for (const step of [START, END]) {
    server.emit({ sessionId: 's1', time, steps: [step] });
    await pass(2_000);
  }
  expect([rig.inbox.turns().length, rig.alerted.length]).toEqual([1, turns]);
});

it.each([0, 5_000])('keeps no turn of a script that exits after %i ms', async (ms) => {
  const { rig, server } = await watching();
  server.emit({ sessionId: 's1', session: { isUnattended: true } });
  for (const step of [START, END]) server.emit({ sessionId: 's1', steps: [step] });
  await pass(ms);
  expect(rig.inbox.turns()).toHaveLength(ms ? 1 : 0);
  server.set({ sessions: [] });
  await pass(2_000);
  expect([rig.inbox.turns(), rig.onScreen.size, rig.alerted.length]).toEqual([[], 0, ms ? 1 : 0]);
});

it('lists a turn that finished unheard just after a stop', async () => {
  const { rig, server, tell } = await watching();
  await tell(START, { ...END, ending: 'stopped' });
  server.set({ sessions: [ended('s1', '3', { lastMessage: 'Done after all.' })] });
  await pass(2_000);
  expect(rig.inbox.turns()).toMatchObject([{ ending: 'finished', message: 'Done after all.' }]);
});

it('lists a turn that began unheard after one that the server had not named yet', async () => {
  const { rig, server, tell } = await watching();
  await tell(START);
  server.emit({ sessionId: 's1', time: Date.now(), steps: [END] });
  await pass(2_000);
  server.set({ sessions: [ended('s1', '3', { turnStartedAt: Date.now() - 500 })] });
  await pass(2_000);
  expect(rig.alerted).toHaveLength(2);
});
