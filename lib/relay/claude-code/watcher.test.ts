import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isPolling } from '../core/folder-watch';
import { Hub } from '../core/hub';
import { startOf } from '../platform/process';
import { ClaudeCodeWatcher } from './watcher';

vi.mock('node:fs', { spy: true });
vi.mock('./plugin/files', () => ({ hasPluginFiles: () => true }));
vi.mock('./steering/mod-server', () => ({ serveMods: async () => {} }));

const HOUR_MS = 3_600_000;
const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000, interval: 20 });

function liveProcess(): number {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  onTestFinished(() => void child.kill());
  return child.pid ?? 0;
}

function profileFolder() {
  const path = fs.mkdtempSync(join(tmpdir(), 'profile-'));
  onTestFinished(() => fs.rmSync(path, { recursive: true, maxRetries: 5 }));
  function append(file: string, content: object, flag: string): void {
    fs.mkdirSync(dirname(join(path, file)), { recursive: true });
    fs.writeFileSync(join(path, file), `${JSON.stringify(content)}\n`, { flag });
  }
  const startedAt = Date.now();
  return {
    path,
    setStatus(pid: number, status: string, rest: object = {}) {
      const known = { pid, procStart: startOf(pid), sessionId: `s${pid}`, cwd: path, startedAt };
      const content = { ...known, status, statusUpdatedAt: Date.now(), ...rest };
      append(`sessions/${pid}.json`, content, 'w');
    },
    addRow: (pid: number, row: object) =>
      append(`projects/shop/s${pid}.jsonl`, { timestamp: new Date().toISOString(), ...row }, 'a'),
  };
}

function watch(...profiles: { path: string }[]) {
  const hub = new Hub();
  const watcher = new ClaudeCodeWatcher(
    hub,
    profiles.map(({ path }) => path),
  );
  return { hub, watcher, states: () => hub.sessions().map(({ state }) => state) };
}

const prompt = (promptId: string, content: string) => ({
  type: 'user',
  promptId,
  message: { content },
});
const use = (id: string, command: string) => ({
  type: 'assistant',
  message: { content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }] },
});

test('sessions of every profile are found, each in its state', () => {
  const [work, own] = [profileFolder(), profileFolder()];
  work.setStatus(liveProcess(), 'busy');
  own.setStatus(liveProcess(), 'idle');
  expect(watch(work, own).states()).toEqual(['running', 'idle']);
});

test.skipIf(process.platform === 'win32')('a dead session whose id is reused is not listed', () => {
  const profile = profileFolder();
  profile.setStatus(liveProcess(), 'waiting', { procStart: '1' });
  expect(watch(profile).states()).toEqual([]);
});

test('a change of one status file reads no other', async () => {
  const profile = profileFolder();
  const [changed, other] = [liveProcess(), liveProcess()];
  for (const pid of [changed, other]) profile.setStatus(pid, 'idle');
  const { states } = watch(profile);
  vi.mocked(fs.readFileSync).mockClear();
  profile.setStatus(changed, 'busy');
  await soon(states).toContain('running');
  const read = vi.mocked(fs.readFileSync).mock.calls.map(([path]) => path);
  expect(read).toContain(join(profile.path, 'sessions', `${changed}.json`));
  expect(read).not.toContain(join(profile.path, 'sessions', `${other}.json`));
});

test('without file watches the relay polls, and says so', async () => {
  vi.mocked(fs.watch).mockImplementation(() => {
    throw Object.assign(new Error('Too many open files'), { code: 'EMFILE' });
  });
  onTestFinished(() => void vi.mocked(fs.watch).mockRestore());
  const [profile, pid] = [profileFolder(), liveProcess()];
  profile.setStatus(pid, 'idle');
  profile.addRow(pid, { type: 'ai-title', aiTitle: 'Mend the cart' });
  const { hub } = watch(profile);
  profile.setStatus(pid, 'busy');
  profile.addRow(pid, use('1', 'make'));
  await soon(() => hub.sessions()).toMatchObject([
    { title: 'Mend the cart', state: 'running', activity: 'in Bash: make' },
  ]);
  expect(isPolling()).toBe(true);
});

test.each([-HOUR_MS, 10_000 * HOUR_MS])(
  'a clock that jumps by %d ms loses no call and no stop',
  async (jump) => {
    const [profile, pid] = [profileFolder(), liveProcess()];
    profile.setStatus(pid, 'idle');
    profile.addRow(pid, { type: 'ai-title', aiTitle: 'Mend the cart' });
    const { hub, states } = watch(profile);
    const now = Date.now;
    vi.spyOn(Date, 'now').mockImplementation(() => now() + jump);
    onTestFinished(() => void vi.mocked(Date.now).mockRestore());
    const timestamp = new Date(Date.now()).toISOString();
    profile.setStatus(pid, 'busy');
    for (const row of [prompt('a', 'Build'), use('1', 'make')])
      profile.addRow(pid, { ...row, timestamp });
    await soon(() => hub.sessions()[0]?.activity).toBe('in Bash: make');
    profile.setStatus(pid, 'idle');
    await soon(states).toEqual(['stopped']);
  },
);

test('the old rows that a fork copies are no news', async () => {
  const [profile, pid] = [profileFolder(), liveProcess()];
  profile.setStatus(pid, 'busy');
  profile.addRow(pid, { type: 'ai-title', aiTitle: 'Mend the cart' });
  const { hub } = watch(profile);
  const heard: string[] = [];
  hub.subscribe(({ type, summary }) => type === 'prompt' && heard.push(summary));
  profile.addRow(pid, {
    ...prompt('a', 'Copied'),
    timestamp: new Date(Date.now() - HOUR_MS).toISOString(),
  });
  profile.addRow(pid, prompt('b', 'Typed'));
  await soon(() => heard).toEqual(['Typed']);
});

test('each relay that starts under a dialog finds its turn, and gives the dialog the same id', async () => {
  const [profile, pid] = [profileFolder(), liveProcess()];
  for (const row of [prompt('a', 'Build it'), use('1', 'make')]) profile.addRow(pid, row);
  profile.setStatus(pid, 'waiting', { waitingFor: 'permission prompt' });
  const idAtStart = async () => {
    const { hub } = watch(profile);
    await hub.whenReady();
    await soon(() => hub.requests.list()).toHaveLength(1);
    expect(hub.sessions()).toMatchObject([{ title: 'Build it', activity: 'in Bash: make' }]);
    return hub.requests.list()[0]?.id;
  };
  const [first, second] = await Promise.all([idAtStart(), idAtStart()]);
  expect(second).toBe(first);
});
