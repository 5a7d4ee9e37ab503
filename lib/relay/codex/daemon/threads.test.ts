import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Hub } from '../../core/hub';
import { Refusal } from '../../core/refusal';
import { DaemonThreads } from './threads';

vi.mock('../processes', () => ({ processesOf: async () => [] }));
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
}));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const WAITING = { type: 'active', activeFlags: ['waitingOnApproval'] };
const COMMAND = 'item/commandExecution/requestApproval';
const PROMPT = { type: 'userMessage', id: 'prompt', content: [{ text: 'Mend the cart' }] };
const PLAN = { type: 'plan', id: 'plan', text: '# Plan' };
const IDLE = { status: { type: 'idle' } };
const turn = (status: string, completedAt: number | null = null, items: object[] = [PROMPT]) => ({
  data: [{ id: 'turn', status, completedAt, items }],
});

async function daemon(thread: object = { status: WAITING }, given = {}, dismissals = new Set()) {
  const hub = new Hub();
  const results: Record<string, () => object> = {
    'thread/loaded/list': () => ({ data: ['t'] }),
    'thread/read': () => ({ thread: { id: 't', ...thread } }),
    'thread/resume': () => ({ initialTurnsPage: turn('inProgress') }),
    ...given,
  };
  const call = vi.fn(async (method: string) => results[method]?.() ?? { data: [] });
  const rpc = { call, reply: vi.fn() };
  const threads = new DaemonThreads({ hub, folder: '/profile', dismissals }, rpc, () => {});
  void threads.load();
  await vi.advanceTimersByTimeAsync(0);
  const send = async (method: string, params: object, id?: number, thenMs = 0) => {
    threads.onMessage({ id, method, params: { threadId: 't', ...params } });
    await vi.advanceTimersByTimeAsync(thenMs);
  };
  const methods = () => rpc.call.mock.calls.map(([method]) => method);
  return { hub, rpc, results, threads, send, methods };
}

test.each([
  ['of an unknown method', 'item/nextYear/requestApproval', {}],
  ['of an unknown shape', COMMAND, { command: 7 }],
  ['for an edit without its diff', 'item/fileChange/requestApproval', { itemId: 'lost' }],
  ['for a link', 'mcpServer/elicitation/request', { serverName: 'a', mode: 'url', message: 'Go' }],
])('a request %s counts, and gets no reply', async (_, method, params) => {
  const { hub, rpc, send } = await daemon();
  await send(method, params, 0, 5_000);
  expect(hub.requests.list()).toMatchObject([
    { choices: [], unanswerable: 'Answer this in the terminal.' },
  ]);
  await send('serverRequest/resolved', { requestId: 0 });
  await send(
    'thread/status/changed',
    { status: { type: 'active', activeFlags: [] } },
    undefined,
    5_000,
  );
  expect(hub.requests.list()).toEqual([]);
  expect(rpc.reply).not.toHaveBeenCalled();
});

test.each([
  [COMMAND, { command: 'make' }],
  ['item/fileChange/requestApproval', { itemId: 'edit' }],
  ['item/permissions/requestApproval', { permissions: { network: { enabled: true } } }],
  ['item/tool/requestUserInput', { questions: [{ id: 'q', question: 'Which?' }] }],
])('%s, sent twice, is one request that shows a field we do not know', async (method, params) => {
  const { hub, send } = await daemon();
  await send('item/started', {
    turnId: 'turn',
    item: { id: 'edit', type: 'fileChange', changes: [] },
  });
  for (const _ of [1, 2]) await send(method, { ...params, asRoot: true }, 0, 5_000);
  expect(hub.requests.list()).toMatchObject([
    {
      details: expect.arrayContaining([{ type: 'code', label: 'asRoot', text: 'true' }]),
      choices: expect.arrayContaining([expect.anything()]),
    },
  ]);
});

test('a denial waits for its note to be taken, and is accepted only once Codex confirms it', async () => {
  const { hub, rpc, results, send } = await daemon();
  await send(COMMAND, { turnId: 'turn', command: 'make' }, 0);
  const deny = () =>
    hub.requests.answer(hub.requests.list()[0].id, { choiceId: 'deny', note: 'No' }, 'a');
  results['turn/steer'] = () => {
    throw new Refusal('Cannot steer');
  };
  expect(await deny()).toEqual({ result: 'refused', message: 'Cannot steer' });
  expect(rpc.reply).not.toHaveBeenCalled();

  results['turn/steer'] = () => ({ turnId: 'turn' });
  const delivery = deny();
  await vi.advanceTimersByTimeAsync(100);
  expect(rpc.reply).toHaveBeenCalledExactlyOnceWith(0, { decision: 'decline' });
  expect(hub.requests.list()).toHaveLength(1);
  await send('serverRequest/resolved', { requestId: 0 });
  expect(await delivery).toEqual({ result: 'accepted' });
});

test('a thread is joined once it can be, and left with its true ending', async () => {
  const { hub, results, send, methods } = await daemon({ status: { type: 'idle' } });
  const resume = results['thread/resume'];
  results['thread/resume'] = vi.fn(resume).mockImplementationOnce(() => {
    throw new Refusal('no rollout found');
  });
  await send('thread/status/changed', { status: { type: 'active' } }, undefined, 1_000);
  expect(methods().filter((method) => method === 'thread/resume')).toHaveLength(2);

  results['thread/turns/list'] = vi
    .fn(() => turn('failed', 1))
    .mockReturnValueOnce(turn('interrupted'));
  await send('thread/status/changed', { status: { type: 'systemError' } }, undefined, 1_000);
  expect(hub.sessions()).toMatchObject([{ state: 'failed' }]);
  expect(methods().findLast((method) => /resume|unsub/.test(method))).toBe('thread/unsubscribe');
});

test.each(['thread_title', 'system'])('a hidden thread (%s) is left out', async (threadSource) => {
  const { hub, methods } = await daemon({ status: WAITING, ephemeral: true, threadSource });
  expect(hub.sessions()).toEqual([]);
  expect(methods()).not.toContain('thread/resume');
});

test('a daemon that goes interrupts its turns and withdraws its requests', async () => {
  const { hub, threads, send } = await daemon();
  await send(COMMAND, { turnId: 'turn', command: 'make' }, 0);
  const steps: unknown[] = [];
  hub.subscribe((event) => steps.push(...(event.steps ?? [])));
  threads.closeAll();
  expect(steps).toMatchObject([{ resolution: 'withdrawn' }, { ending: 'interrupted' }]);
  expect(hub.sessions()).toEqual([]);
});

const PLANNED = { 'thread/turns/list': () => turn('completed', 1_000, [PROMPT, PLAN]) };

test('a plan that was put away is not asked again by a relay that restarts', async () => {
  const dismissals = new Set();
  const { hub, methods } = await daemon(IDLE, PLANNED, dismissals);
  expect(hub.sessions()).toMatchObject([{ lastTurn: 'turn', turnEndedAt: 1_000_999 }]);
  const [{ id }] = hub.requests.list();
  expect((await daemon(IDLE, PLANNED, dismissals)).hub.requests.list()).toMatchObject([{ id }]);
  expect(await hub.requests.answer(id, { choiceId: 'stay' }, 'a')).toEqual({ result: 'accepted' });
  expect(methods()).not.toContain('turn/start');
  expect((await daemon(IDLE, PLANNED, dismissals)).hub.requests.list()).toEqual([]);
});

test('a thread that a person resumes brings no old turn and no old plan', async () => {
  const { hub, send } = await daemon(IDLE, {
    ...PLANNED,
    'thread/loaded/list': () => ({ data: [] }),
  });
  await send('thread/status/changed', IDLE);
  expect(hub.sessions()).toMatchObject([{ state: 'idle', prompt: 'Mend the cart' }]);
  expect(hub.session('t')?.lastTurn).toBeUndefined();
  expect(hub.requests.list()).toEqual([]);
});

test('a turn is told whatever the clock says of it', async () => {
  for (const completedAt of [1, Date.now() / 1_000 + 86_400]) {
    const { hub, results, send } = await daemon(IDLE);
    const steps: object[] = [];
    hub.subscribe((event) => steps.push(...(event.steps ?? [])));
    results['thread/turns/list'] = () => turn('completed', completedAt);
    await send('thread/status/changed', IDLE);
    expect(steps).toMatchObject([{ action: 'start' }, { label: 'user' }, { ending: 'finished' }]);
  }
});

test('a message for a turn that ends just then begins the next one', async () => {
  const { hub, results, send, methods } = await daemon({ status: { type: 'active' } });
  results['turn/steer'] = async () => {
    await send('turn/completed', { turn: turn('completed', 1).data[0] });
    throw new Refusal('no active turn');
  };
  results['turn/start'] = () => ({ turn: { id: 'next' } });
  const delivery = await hub.command('t', { commandId: 'message', text: 'Go', attemptId: 'a' });
  expect(delivery).toMatchObject({ result: 'accepted' });
  expect(methods().filter((method) => method.startsWith('turn/'))).toEqual([
    'turn/steer',
    'turn/start',
  ]);
  expect(hub.session('t')?.queue).toMatchObject([{ text: 'Go', undelivered: false }]);
});
