import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Hub } from '../core/hub';
import { Dialogs, HOLD_MS } from './dialogs';
import type { Status } from './status-file';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const SUB_AGENT = { agent_id: 'a' };
const FORM = {
  hook_event_name: 'Elicitation',
  mcp_server_name: 'depot',
  message: 'Hi',
  requested_schema: {},
};

function terminal() {
  const hub = new Hub();
  hub.addSession({ id: 's' });
  const state = { status: undefined as Status | undefined, keyTime: 0 };
  const dialogs = new Dialogs(hub, {
    sessionId: 's',
    folder: '/shop',
    status: () => state.status,
    lastKeyTime: () => state.keyTime,
  });
  setInterval(() => dialogs.review(state.status), 1_000);
  const setStatus = (status: string, waitingFor?: string) => {
    vi.advanceTimersByTime(1);
    state.status = { status, waitingFor, statusUpdatedAt: Date.now() } as Status;
    dialogs.reviewSoon();
  };
  setStatus('busy');
  function ask(rest: { agent_id?: string } | object = {}) {
    const hangUp = new AbortController();
    const hook = { message: {}, signal: hangUp.signal, reply: vi.fn(), keepAlive: vi.fn() };
    const input = {
      hook_event_name: 'PermissionRequest',
      cwd: '/shop',
      tool_name: 'Bash',
      tool_input: { command: 'make' },
      ...rest,
    };
    const { id } = dialogs.open(
      'agent_id' in rest ? 's/a' : 's',
      { input, startedAt: Date.now() } as never,
      hook,
    );
    return { ...hook, id, hangUp };
  }
  const choices = () => hub.requests.list().map((request) => request.choices.length);
  return { hub, dialogs, state, setStatus, ask, choices, closeBrowser: hub.subscribe(() => {}) };
}

type Terminal = ReturnType<typeof terminal>;

const RELEASES: [string, (terminal: Terminal) => unknown][] = [
  ['no browser listens', ({ closeBrowser }) => closeBrowser()],
  ['a key is pressed in the terminal', ({ state }) => state.keyTime++],
  ['the time is up', () => vi.advanceTimersByTime(HOLD_MS)],
];

test.each(
  RELEASES.flatMap(
    ([when, act]) =>
      [
        ['a sub-agent', when, SUB_AGENT, act],
        ['a form', when, FORM, act],
      ] as const,
  ),
)('the dialog of %s goes to the terminal when %s, and still counts', (_, __, input, act) => {
  const one = terminal();
  const { reply } = one.ask(input);
  vi.advanceTimersByTime(3_000);
  expect(reply).not.toHaveBeenCalled();
  act(one);
  vi.advanceTimersByTime(1_000);
  expect(reply).toHaveBeenCalledExactlyOnceWith();
  expect(one.choices()).toEqual([0]);
  for (const status of ['waiting', 'busy']) {
    one.setStatus(status);
    vi.advanceTimersByTime(300);
  }
  expect(one.choices()).toEqual([]);
});

test.each([
  ['the main agent', {}],
  ['a sub-agent in the foreground', SUB_AGENT],
])('a dialog of %s, which the terminal shows, waits for a browser without limit', (_, input) => {
  const { ask, setStatus, choices, closeBrowser } = terminal();
  closeBrowser();
  const { reply } = ask(input);
  setStatus('waiting');
  vi.advanceTimersByTime(3_600_000);
  expect(reply).not.toHaveBeenCalled();
  expect(choices()).toEqual([2]);
});

test('the main agent’s dialog and its end say nothing of a sub-agent’s request', () => {
  const { ask, setStatus, hub, dialogs } = terminal();
  const sub = ask(SUB_AGENT);
  setStatus('waiting');
  vi.advanceTimersByTime(300);
  ask();
  setStatus('busy');
  vi.advanceTimersByTime(300);
  dialogs.onTurnEnd('s');
  expect(hub.requests.list()).toMatchObject([{ id: sub.id }]);
});

test('an answer just after a yes in the terminal is not passed on', async () => {
  const { ask, setStatus, hub } = terminal();
  setStatus('waiting');
  const { id, reply } = ask();
  setStatus('busy');
  expect(await hub.requests.answer(id, { choiceId: 'deny' }, 'a')).toEqual({
    result: 'already-settled',
  });
  expect(reply).toHaveBeenCalledExactlyOnceWith(undefined);
});

test('the moment of work between two dialogs does not close the second', () => {
  const { ask, setStatus, choices } = terminal();
  setStatus('waiting');
  ask();
  setStatus('busy');
  vi.advanceTimersByTime(100);
  setStatus('waiting');
  vi.advanceTimersByTime(5_000);
  expect(choices()).toEqual([2]);
});

test.each([
  ['a hook that dies under its dialog', (one: Terminal) => one.ask().hangUp.abort()],
  ['a request of an unknown shape', (one: Terminal) => one.ask({ tool_input: 7 })],
  ['a form with a link', (one: Terminal) => one.ask({ ...FORM, mode: 'url' })],
  ['a dialog without a hook', () => {}],
])('%s counts, and is left to the terminal', (_, act) => {
  const one = terminal();
  one.setStatus('waiting', 'permission prompt');
  act(one);
  vi.advanceTimersByTime(5_000);
  expect(one.hub.requests.list()).toMatchObject([
    { choices: [], unanswerable: 'Answer this in the terminal.' },
  ]);
});

test('a menu that the person opened is no request', () => {
  const { setStatus, choices } = terminal();
  setStatus('waiting', 'dialog open');
  vi.advanceTimersByTime(5_000);
  expect(choices()).toEqual([]);
});
