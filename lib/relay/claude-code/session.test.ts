import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Hub } from '../core/hub';
import { ClaudeSession } from './session';
import { transcriptPath } from './transcript';

const bash = (command: string) => ({ tool_name: 'Bash', tool_input: { command } });
const row = (type: string, block: object) => ({ type, message: { content: [block] } });
const use = (id: string, command: string) =>
  row('assistant', { type: 'tool_use', id, name: 'Bash', input: { command } });
const result = (id: string) => row('user', { type: 'tool_result', tool_use_id: id, content: 'ok' });
const said = (text: string) => row('assistant', { type: 'text', text });
const line = (one: object) =>
  `${JSON.stringify({ timestamp: new Date().toISOString(), ...one })}\n`;

function terminal(before: object[] = []) {
  vi.useFakeTimers();
  const folder = mkdtempSync(join(tmpdir(), 'transcript-'));
  const path = join(folder, 'projects/shop/s.jsonl');
  mkdirSync(dirname(path), { recursive: true });
  if (before.length > 0) appendFileSync(path, before.map(line).join(''));
  const hub = new Hub();
  const session = new ClaudeSession(hub, 's', {
    sessionId: 's',
    folder,
    statusFolder: join(folder, 'sessions'),
  });
  onTestFinished(() => {
    session.close();
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const steps: string[] = [];
  hub.subscribe((event) => {
    for (const { kind, action, text } of event.steps ?? [])
      steps.push(`${event.sessionId} ${kind} ${kind === 'message' ? text : action}`);
  });
  const hook = (hook_event_name: string, rest: object = {}) => {
    const input = { hook_event_name, session_id: 's', cwd: folder, transcript_path: path, ...rest };
    const call = { message: {}, signal: new AbortController().signal, reply() {}, keepAlive() {} };
    session.onHook({ input, startedAt: Date.now() }, call);
  };
  return { hub, session, path, steps, hook };
}

test('a turn ends after the rows that are written late, and its last message is told once', () => {
  const { path, steps, hook } = terminal();
  for (const prompt of ['Build', 'Again']) {
    hook('UserPromptSubmit', { prompt });
    hook('Stop', { last_assistant_message: 'Done' });
    const rows = [said('Let me see'), use(prompt, 'make'), result(prompt), said('Done')];
    appendFileSync(path, rows.map(line).join(''));
    vi.advanceTimersByTime(1_000);
    expect(steps.splice(0)).toEqual(
      ['turn start', `message ${prompt}`, 'message Let me see', 'tool start', 'tool whole']
        .concat('message Done', 'turn end')
        .map((step) => `s ${step}`),
    );
  }
});

test('without a transcript, turns and their last messages are still told, in order', () => {
  const { steps, hook } = terminal();
  for (const prompt of ['Build', 'Again']) {
    hook('UserPromptSubmit', { prompt });
    hook('Stop', { last_assistant_message: 'Done' });
  }
  vi.advanceTimersByTime(1_000);
  const turn = (prompt: string) => ['turn start', `message ${prompt}`, 'message Done', 'turn end'];
  expect(steps).toEqual([...turn('Build'), ...turn('Again')].map((step) => `s ${step}`));
});

test('old rows and broken rows are passed over, and a half-written one waits for its end', () => {
  const { session, path, steps, hook } = terminal([said('Before the relay')]);
  hook('UserPromptSubmit', { prompt: 'Build' });
  const copied = line({ ...said('Copied by a fork'), timestamp: new Date(0).toISOString() });
  const whole = Buffer.from(`${copied}not JSON\n${line({ type: 'user' })}${line(said('Café'))}`);
  const cut = whole.indexOf('é') + 1;
  for (const part of [whole.subarray(0, cut), whole.subarray(cut)]) {
    appendFileSync(path, part);
    session.review();
  }
  expect(steps.slice(2)).toEqual(['s message Café']);
});

test('a call that starts ends its own request alone, also in a sub-agent', () => {
  const { hub, session, path, hook } = terminal();
  const file = transcriptPath(path, 'a');
  hook('SubagentStart', { agent_id: 'a' });
  for (const command of ['make', 'lint'])
    hook('PermissionRequest', { agent_id: 'a', ...bash(command) });
  const [make, lint] = hub.requests.list();
  mkdirSync(dirname(file), { recursive: true });
  const rows = [use('1', 'make'), use('2', 'lint'), { type: 'call-started', toolUseId: '2' }];
  appendFileSync(file, rows.map(line).join(''));
  session.review();
  expect(hub.requests.list()).toEqual([make]);
  expect(hub.requests.state(lint.id).outcome).toEqual({ resolution: 'allowed' });
});

test('a command that is stopped while it runs stays allowed, and one that never ran is denied', () => {
  const { hub, session, path, hook } = terminal();
  hook('UserPromptSubmit', { prompt: 'Build' });
  for (const command of ['make', 'lint']) hook('PermissionRequest', bash(command));
  const ids = hub.requests.list().map(({ id }) => id);
  const content = 'The tool use was rejected';
  const rejected = (tool_use_id: string) =>
    row('user', { type: 'tool_result', tool_use_id, content, is_error: true });
  const rows = [use('1', 'make'), use('2', 'lint'), { type: 'call-started', toolUseId: '1' }];
  appendFileSync(path, [...rows, rejected('1'), rejected('2')].map(line).join(''));
  session.review();
  expect(ids.map((id) => hub.requests.state(id).outcome?.resolution)).toEqual([
    'allowed',
    'denied',
  ]);
});

test('a relay that starts in the middle of a turn finds its title, its calls and its end', async () => {
  const prompt = { type: 'user', origin: { kind: 'human' }, message: { content: 'Build it' } };
  const { hub, path, steps, hook } = terminal([prompt, use('1', 'make')]);
  const started = {
    type: 'call-started',
    toolUseId: '1',
    name: 'Bash',
    input: { command: 'make' },
  };
  appendFileSync(path, line(started));
  await vi.waitFor(() => expect(steps).toEqual(['s tool start']), 30_000);
  expect(hub.sessions()).toMatchObject([{ title: 'Build it', activity: 'in Bash: make' }]);
  hook('Stop', { prompt_id: 'first' });
  vi.advanceTimersByTime(1_000);
  expect(hub.sessions()).toMatchObject([{ state: 'finished', lastTurn: 'first' }]);
});
