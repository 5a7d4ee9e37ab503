import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { RelayEvent } from '@/lib/protocol/relay';
import { CopilotLog } from '@/lib/records/testing/copilot-log';
import { Hub } from '../core/hub';
import type { Dialog, Result } from './messages';
import { CopilotWatcher } from './watcher';

const processes = vi.hoisted(() => new Map<number, string>());
vi.mock('../platform/process', () => ({
  isRunning: (pid: number) => processes.has(pid),
  commandLineOf: (pid: number) => processes.get(pid)?.split(' '),
  ttyOf: (pid: number) => (processes.get(pid)?.includes('piped') ? undefined : '/dev/pts/99'),
  environmentOf: () => ({}),
  lastInputAt: () => undefined,
}));

const QUESTION = {
  message: 'Which?',
  requestedSchema: { properties: { db: { type: 'string', enum: ['A', 'B'] } } },
};

function setUp() {
  const profile = fs.mkdtempSync(join(tmpdir(), 'copilot-'));
  onTestFinished(() => fs.rmSync(profile, { recursive: true }));
  const hub = new Hub();
  const events: RelayEvent[] = [];
  hub.subscribe((event) => events.push(event));
  let watcher: CopilotWatcher;

  function session(id: string) {
    const folder = join(profile, 'session-state', id);
    fs.mkdirSync(folder, { recursive: true });
    const append = (text: string) => fs.appendFileSync(join(folder, 'events.jsonl'), text);
    function lock(commandLine = '/bin/copilot'): number {
      const pid = 1_000 + Math.max(0, ...processes.keys());
      processes.set(pid, commandLine);
      fs.writeFileSync(join(folder, `inuse.${pid}.lock`), '');
      return pid;
    }
    return { folder, append, lock, log: new CopilotLog(append) };
  }

  /** One poll of the extension. */
  function poll(dialogs: Dialog[] = [], result?: Result) {
    const hangUp = new AbortController();
    const call = new Promise((reply) => {
      const message = { sessionId: 's1', sentAt: Date.now(), dialogs, poll: { result } };
      watcher.onHook({ message, signal: hangUp.signal, keepAlive() {}, reply });
    });
    return { call, hangUp: () => hangUp.abort() };
  }

  async function waiting(...expected: object[]) {
    await expect.poll(() => hub.requests.list(), { timeout: 15_000 }).toMatchObject(expected);
    return hub.requests.list().map(({ id }) => id);
  }

  function watch(): void {
    watcher = new CopilotWatcher(hub, [profile]);
  }

  return { profile, hub, events, session, poll, waiting, watch };
}

function running() {
  const rig = setUp();
  const session = rig.session('s1');
  const pid = session.lock();
  session.log.prompt('Go');
  rig.watch();
  return { ...rig, ...session, pid };
}

const toRun = (text: string) => ({ details: [{ text }] });

test('only a session that a Copilot has open in a terminal is listed', () => {
  const { hub, session, watch } = setUp();
  const commandLines = {
    open: '/bin/copilot --model x',
    prompted: '/bin/copilot -i Use mkdir -p',
    unattended: '/bin/copilot --prompt=Go',
    scripted: '/bin/copilot piped',
    reused: '/bin/vim',
    killed: '/bin/copilot',
  };
  for (const [id, commandLine] of Object.entries(commandLines)) {
    const { log, lock } = session(id);
    log.prompt('Go').askToRun('r', id);
    const pid = lock(commandLine);
    if (id === 'killed') processes.delete(pid);
  }
  session('closed').log.prompt('Go').askToRun('r', 'closed');
  watch();
  expect(hub.requests.list()).toMatchObject([toRun('open'), toRun('prompted')]);
  expect(hub.sessions()).toHaveLength(2);
});

test('a resumed session keeps its totals, and raises nothing of its earlier life', async () => {
  const { profile, hub, events, session, watch } = setUp();
  const { log, lock } = session('s1');
  log.time -= 60_000;
  log.prompt('Old').add('session.usage_record', { usage: { inputTokens: 7, outputTokens: 2 } });
  log.say('Done').prompt('Killed').askToRun('r', 'make');
  watch();
  lock();
  fs.writeFileSync(join(profile, 'open-sessions-state.json'), '{}');
  await expect
    .poll(() => hub.sessions(), { timeout: 15_000 })
    .toMatchObject([{ state: 'idle', usage: { input: 7, output: 2 } }]);
  expect(hub.sessions()[0]?.lastTurn).toBeUndefined();
  expect(events.filter(({ steps, request }) => steps ?? request)).toEqual([]);
});

test('a half-written, oversized or unknown line costs that line alone', async () => {
  const { log, append, waiting } = running();
  append('{"type":"permission.requested","data":\n');
  append(`{"type":"assistant.message","data":{"content":"${'x'.repeat(33 * 2 ** 20)}"}}\n`);
  append('7\n{"type":"tool.execution_complete","data":null}\n');
  log
    .add('from.the.future')
    .add('permission.requested', { requestId: 'odd' })
    .askToRun('r', 'make');
  await waiting({ title: expect.stringContaining('cannot read') }, toRun('make'));
});

test('each request of a call counts, and one that Copilot turns down at once never shows', async () => {
  const { hub, log, events, waiting } = running();
  log.askToRun('auto', 'rm x').decide('auto', 'denied-no-approval-rule');
  log.askToRun('r1', 'curl x').askToRun('r2', 'curl x');
  const [first = ''] = await waiting(toRun('curl x'), toRun('curl x'));
  log.decide('r1', 'approved-for-location');
  await waiting(toRun('curl x'));
  expect(hub.requests.state(first).outcome?.resolution).toBe('allowed');
  expect(events.filter(({ request }) => request)).toHaveLength(2);
});

test('a wait ends with a stop, a closed terminal or a killed process', async () => {
  const stopped = running();
  stopped.log.call('q', 'ask_user', QUESTION);
  await stopped.waiting({ kind: 'question' });
  stopped.log.add('abort');
  await stopped.waiting();

  const [closed, killed] = [running(), running()];
  for (const { log, waiting } of [closed, killed]) {
    log.askToRun('r', 'make');
    await waiting(toRun('make'));
  }
  fs.rmSync(join(closed.folder, `inuse.${closed.pid}.lock`));
  processes.delete(killed.pid);
  for (const { hub, waiting } of [closed, killed]) {
    await waiting();
    expect(hub.sessions()).toEqual([]);
  }
});

test('a card can be answered while the extension is there, and the first answer wins', async () => {
  const { hub, log, poll, waiting } = running();
  log.askToRun('r', 'make');
  const [id = ''] = await waiting({ unanswerable: expect.stringContaining('install copilot') });
  poll().hangUp();
  await waiting({ choices: [] });

  const { call } = poll();
  const delivery = hub.requests.answer(id, { choiceId: 'deny' }, 'browser');
  expect(await call).toEqual({
    type: 'permission',
    requestId: 'r',
    result: { kind: 'reject', feedback: expect.stringMatching(/\w/) },
  });
  poll([], { isTaken: false });
  expect(await delivery).toEqual({ result: 'already-settled' });
  log.decide('r', 'approved');
  await expect.poll(() => hub.requests.state(id).outcome).toEqual({ resolution: 'allowed' });
});

test('an answer whose result never comes is unknown, and its request still counts', async () => {
  const { hub, log, poll, waiting } = running();
  log.askToRun('r', 'make');
  const [id = ''] = await waiting(toRun('make'));
  const { call } = poll();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const delivery = hub.requests.answer(id, { choiceId: 'allow' }, 'browser');
  await call;
  vi.runOnlyPendingTimers();
  vi.useRealTimers();
  expect(await delivery).toMatchObject({ result: 'unknown' });
  await waiting({ id, choices: [] });
});

test('a plan shows its file, and a yes holds only for the text that was shown', async () => {
  const { hub, log, folder, poll, waiting } = running();
  fs.writeFileSync(join(folder, 'plan.md'), '# One');
  poll([{ type: 'plan', data: { requestId: 'r', toolCallId: 'p' } }]);
  log.call('p', 'exit_plan_mode', { summary: 'In short' });
  const [id = ''] = await waiting({ markdown: '# One', details: [{ text: 'In short' }] });
  fs.writeFileSync(join(folder, 'plan.md'), '# Two');
  const delivery = await hub.requests.answer(id, { choiceId: 'approve' }, 'browser');
  expect(delivery).toMatchObject({ result: 'refused' });
  await waiting({ markdown: '# Two' });
});

test('history has the steps that were heard live, under the same ids', async () => {
  const { hub, log, events, waiting } = running();
  log.call('call', 'bash', { command: 'make' }).askToRun('r', 'make');
  await waiting(toRun('make'));
  log.decide('r', 'approved').result('call', 'Made').say('Done');
  await expect.poll(() => hub.session('s1')?.state).toBe('finished');
  const names = (list: (RelayEvent | undefined)[] = []) =>
    list.flatMap((event) => event?.steps ?? []).map(({ kind, id, action }) => [kind, id, action]);
  const page = await hub.history('s1', { after: 0 });
  expect(names(page?.entries.map(({ event }) => event)).slice(2)).toEqual(names(events));
});
