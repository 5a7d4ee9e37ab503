import { expect, test, vi } from 'vitest';
import { serveRelay } from './extension';
import type { Report } from './messages';

const relay = vi.hoisted(() => ({ calls: [] as object[], polls: [] as unknown[] }));
vi.mock('../server/hook-client', () => ({
  sendToRelay: async ({ message }: { message: Report }) => ({ unref: () => message }),
  async replyOf({ poll }: Report) {
    if (!poll) return {};
    relay.polls.push(poll.result);
    const output = relay.calls.shift();
    return output ? { output } : new Promise(() => {});
  },
}));

/** Resolves to the methods that the calls reached, and to the calls' results. */
async function serve(calls: object[], events: string[] = []) {
  const reached: unknown[] = [];
  const method = (name: string) => async (params: object) => {
    reached.push([name, params]);
    return { success: true };
  };
  Object.assign(relay, { calls: [...calls], polls: [] });
  void serveRelay({
    sessionId: 's1',
    on(listener) {
      for (const type of events) listener({ type, data: { requestId: type } });
    },
    rpc: {
      permissions: { handlePendingPermissionRequest: method('permission') },
      ui: { handlePendingElicitation: method('form'), handlePendingExitPlanMode: method('plan') },
      send: method('send'),
      abort: method('abort'),
    },
  });
  await expect.poll(() => relay.polls).toHaveLength(calls.length + 1);
  return { reached, results: relay.polls.slice(1) };
}

test('nothing but an answer, a message or a stop reaches Copilot', async () => {
  const calls = [
    { type: 'shell.exec', command: 'ls' },
    { type: 'permission', requestId: 'r', result: { kind: 'approve-permanently' } },
    { type: 'plan', requestId: 'r', result: { approved: true } },
    { type: 'message', text: 'Go', agentMode: 'shell' },
  ];
  const { reached, results } = await serve(calls);
  expect(reached).toEqual([]);
  expect(results).toEqual(calls.map(() => ({ error: expect.any(String) })));
});

test('a stop closes the open question and plan first', async () => {
  const [form, plan] = ['elicitation.requested', 'exit_plan_mode.requested'];
  expect((await serve([{ type: 'stop' }], [form, plan])).reached).toEqual([
    ['form', { requestId: form, result: { action: 'cancel' } }],
    ['plan', { requestId: plan, response: { approved: false } }],
    ['abort', {}],
  ]);
});
