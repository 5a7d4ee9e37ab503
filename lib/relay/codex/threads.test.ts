import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Hub } from '../core/hub';
import { Refusal } from '../core/refusal';
import { Threads } from './threads';

vi.mock('./tmux', () => ({ tmuxWindowsIn: async () => [] }));
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
}));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const WAITING = { type: 'active', activeFlags: ['waitingOnApproval'] };
const COMMAND = 'item/commandExecution/requestApproval';
const turn = (status: string, completedAt: number | null = null) => ({
  data: [{ id: 'turn', status, completedAt, items: [] }],
});

async function daemon(thread: object = { status: WAITING }) {
  const hub = new Hub();
  const results: Record<string, () => object> = {
    'thread/loaded/list': () => ({ data: ['t'] }),
    'thread/read': () => ({ thread }),
    'thread/resume': () => ({ initialTurnsPage: turn('inProgress') }),
  };
  const rpc = { call: vi.fn(async (method: string) => results[method]?.() ?? {}), reply: vi.fn() };
  const threads = new Threads(hub, rpc);
  await threads.load();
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
  ['item/tool/requestUserInput', { questions: [] }],
])('%s, sent twice, is one request that shows a field we do not know', async (method, params) => {
  const { hub, send } = await daemon();
  await send('item/started', { item: { id: 'edit', type: 'fileChange', changes: [] } });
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
  await send(COMMAND, { command: 'make' }, 0);
  const deny = () =>
    hub.requests.answer(hub.requests.list()[0].id, { choiceId: 'deny', note: 'No' }, 'a');
  results['turn/steer'] = () => {
    throw new Refusal('Cannot steer');
  };
  expect(await deny()).toEqual({ result: 'refused', message: 'Cannot steer' });
  expect(rpc.reply).not.toHaveBeenCalled();

  results['turn/steer'] = () => ({});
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
  expect(methods().at(-1)).toBe('thread/unsubscribe');
});

test('a thread that makes a title is left out', async () => {
  const { hub, methods } = await daemon({ status: WAITING, threadSource: 'thread_title' });
  expect(hub.sessions()).toEqual([]);
  expect(methods()).not.toContain('thread/resume');
});

test('a daemon that goes interrupts its turns and withdraws its requests', async () => {
  const { hub, threads, send } = await daemon();
  await send(COMMAND, { command: 'make' }, 0);
  const steps: unknown[] = [];
  hub.subscribe((event) => steps.push(...(event.steps ?? [])));
  threads.closeAll();
  expect(steps).toMatchObject([{ resolution: 'withdrawn' }, { ending: 'interrupted' }]);
  expect(hub.sessions()).toEqual([]);
});
