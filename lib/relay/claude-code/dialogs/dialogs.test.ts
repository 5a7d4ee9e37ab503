import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { terminalCard } from '../../core/card';
import { Hub } from '../../core/hub';
import { cardOf } from '../cards';
import { type Ask, FLICKER_MS, HOLD_MS } from './dialog';
import { Dialogs, type HookedRequest } from './dialogs';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const wait = (ms: number) => vi.advanceTimersByTimeAsync(ms);
const INPUT = { hook_event_name: 'PermissionRequest', session_id: 's', cwd: '/shop' };
const CARD = cardOf({ ...INPUT, tool_name: 'Bash', tool_input: { command: 'make' } }, '/shop');

function terminal({ isWatched = true, hasStatus = true } = {}) {
  const hub = new Hub();
  hub.addSession({ id: 's' });
  hub.setLooking('browser', isWatched);
  const state = { keyAt: 0, opened: 0 };
  hub.subscribe(({ steps }) => steps?.[0]?.action === 'start' && state.opened++);
  const dialogs = new Dialogs(hub, {
    sessionId: () => 's',
    refresh() {},
    lastKeyAt: () => state.keyAt,
    screenKey: () => String(performance.now()),
  });
  const setStatus = (status: string, waitingFor?: string, couldBeMenu = true) =>
    dialogs.onScreen({ type: 'status', status: { status, waitingFor }, couldBeMenu });
  if (hasStatus) setStatus('busy');
  function ask(rest: Partial<Ask> = {}, draw = () => structuredCard()) {
    const hangUp = new AbortController();
    const hook = { message: {}, signal: hangUp.signal, reply: vi.fn(), keepAlive: vi.fn() };
    const now = performance.now();
    const usual = { startedAt: now, confirmAt: now + FLICKER_MS, isAttended: true };
    const asked: HookedRequest = {
      ...{ sessionId: 's', hook, draw, readsDisk: false, callId: () => undefined },
      ask: { ...usual, shown: 'beside-hook', ...rest },
      formServer: rest.shown === 'after-hook' ? 'depot' : undefined,
    };
    dialogs.add(asked);
    return { asked, reply: hook.reply, hangUp };
  }
  const choices = () => hub.requests.list().map((request) => request.choices.length);
  const answer = (choiceId: string, index = 0) =>
    hub.requests.answer(hub.requests.list()[index]?.id ?? '', { choiceId }, 'browser');
  return { hub, dialogs, state, setStatus, ask, choices, answer };
}

const structuredCard = () => ({ ...CARD, details: [...CARD.details] });

type Terminal = ReturnType<typeof terminal>;

const RELEASES: [string, (terminal: Terminal) => unknown][] = [
  ['the person leaves the browser', ({ hub }) => hub.setLooking('browser', false)],
  ['a key is pressed in the terminal', ({ state }) => state.keyAt++],
  ['the time is up', () => wait(HOLD_MS)],
];

test.each(
  RELEASES.flatMap(([when, act]) =>
    (['either', 'after-hook'] as const).map((shown) => [shown, when, act] as const),
  ),
)('a hidden dialog (%s) goes to the terminal when %s, and still counts', async (shown, _, act) => {
  const one = terminal();
  const { reply } = one.ask({ shown });
  await wait(3_000);
  expect([reply.mock.calls, one.choices()]).toEqual([[], [2]]);
  await act(one);
  await wait(1_000);
  expect([reply.mock.calls, one.choices()]).toEqual([[[undefined]], [0]]);
  for (const status of ['waiting', 'busy']) {
    one.setStatus(status);
    await wait(300);
  }
  expect([one.choices(), one.state.opened]).toEqual([[], 1]);
});

test.each([
  ['a run without a terminal', { isAttended: false }, true],
  ['a hidden dialog while nobody is at the browser', { shown: 'either' }, false],
] as const)('the hook of %s is let go at once, and nothing counts', async (_, ask, isWatched) => {
  const one = terminal({ isWatched });
  const { reply } = one.ask(ask);
  await wait(200);
  expect(reply).toHaveBeenCalledOnce();
  await wait(60_000);
  expect(one.state.opened).toBe(0);
});

test.each([
  ['the main agent', {}],
  ['a sub-agent in the foreground', { shown: 'either' }],
  ['an SDK’s host', { isAttended: false }],
] as const)('a dialog that %s shows can be answered without a time limit', async (_, ask) => {
  const one = terminal({ isWatched: false });
  const { reply } = one.ask(ask);
  one.setStatus('waiting');
  await wait(600_000);
  expect(await one.answer('allow')).toEqual({ result: 'accepted' });
  expect(JSON.stringify(reply.mock.calls)).toContain('"behavior":"allow"');
});

test('without a status file the hooks alone decide', async () => {
  const one = terminal({ hasStatus: false });
  const { hangUp } = one.ask();
  await wait(200);
  expect(one.choices()).toEqual([2]);
  hangUp.abort();
  await wait(200);
  expect(one.choices()).toEqual([]);
});

test('what the user’s own hook decides in time never counts', async () => {
  const one = terminal();
  const { asked } = one.ask({ confirmAt: performance.now() + 1_500 });
  one.setStatus('waiting');
  await wait(1_000);
  one.dialogs.onCallOutcome(asked, true);
  one.setStatus('busy');
  await wait(5_000);
  expect(one.state.opened).toBe(0);
});

test('a no just after a yes in the terminal is not passed on, and History has the yes', async () => {
  const one = terminal();
  one.setStatus('waiting');
  const { asked, reply } = one.ask();
  await wait(200);
  const [{ id }] = one.hub.requests.list();
  one.setStatus('busy');
  expect(await one.answer('deny')).toEqual({ result: 'already-settled' });
  expect(reply.mock.calls).toEqual([[undefined]]);
  one.dialogs.onCallOutcome(asked, true);
  expect(one.hub.requests.state(id).outcome).toEqual({ resolution: 'allowed' });
});

test('a slow hook takes the place of the card that stood in for it', async () => {
  const one = terminal();
  one.setStatus('waiting');
  await wait(3_000);
  expect(one.choices()).toEqual([0]);
  one.ask();
  await wait(200);
  expect([one.choices(), one.state.opened]).toEqual([[2], 1]);
});

test.each([
  ['a hook that dies under its dialog', (one: Terminal) => one.ask().hangUp.abort()],
  ['a request of an unknown shape', (one: Terminal) => one.ask({}, () => terminalCard('What?'))],
  ['a dialog without a hook', () => {}],
])('%s counts, and is left to the terminal', async (_, act) => {
  const one = terminal();
  one.setStatus('waiting', 'permission prompt');
  act(one);
  await wait(5_000);
  expect(one.hub.requests.list()).toMatchObject([
    { choices: [], unanswerable: 'Answer this in the terminal.' },
  ]);
});

test('a menu counts only if the person cannot have opened it, or Claude Code says that it waits', async () => {
  const [menu, unbidden] = [terminal(), terminal()];
  menu.setStatus('waiting', 'dialog open');
  unbidden.setStatus('waiting', 'dialog open', false);
  await wait(6_000);
  expect([menu.choices(), unbidden.choices()]).toEqual([[], [0]]);
  menu.dialogs.onNotification('Claude needs your input');
  await wait(600);
  expect(menu.choices()).toEqual([0]);
});

test.each([
  ['the status is written anew', (one: Terminal) => one.setStatus('idle')],
  ['a key is pressed there', (one: Terminal) => one.state.keyAt++],
])('a question that only a notification tells of counts until %s', async (_, answer) => {
  const one = terminal();
  one.setStatus('idle');
  await wait(6_000);
  one.dialogs.onNotification('A sandboxed command needs network access');
  await wait(60_000);
  expect(one.choices()).toEqual([0]);
  answer(one);
  await wait(1_000);
  expect(one.choices()).toEqual([]);
});

test('a notification that comes just after its answer raises nothing', async () => {
  const one = terminal();
  one.setStatus('waiting');
  await wait(1_000);
  one.setStatus('busy');
  one.dialogs.onNotification('Claude needs your permission');
  await wait(10_000);
  expect(one.state.opened).toBe(0);
});

const step = fc.oneof(
  fc.record({
    type: fc.constant('ask' as const),
    shown: fc.constantFrom('beside-hook', 'either', 'after-hook'),
    hookLag: fc.constantFrom(0, 60, 2_500),
  }),
  fc.record({ type: fc.constant('terminal answers' as const), rowLag: fc.constantFrom(0, 250) }),
  fc.record({ type: fc.constant('browser answers' as const), index: fc.nat(2) }),
  fc.record({ type: fc.constant('look' as const), isLooking: fc.boolean() }),
  fc.record({ type: fc.constant('wait' as const), ms: fc.constantFrom(10, 170, 700, 21_000) }),
);

test('after any order of hooks, answers and delays, the inbox holds what a person is asked', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 14 }), async (steps) => {
      const one = terminal();
      /** What Claude Code waits on. A hidden dialog is on the screen only once its hook has ended. */
      const waiting: { isOnScreen: boolean; hook?: ReturnType<Terminal['ask']> }[] = [];
      const hooks: ReturnType<Terminal['ask']>[] = [];
      const redraw = () =>
        one.setStatus(waiting.some((ask) => ask.isOnScreen) ? 'waiting' : 'busy');
      const end = (ask: (typeof waiting)[number], rowLag: number) => {
        if (!waiting.includes(ask)) return;
        waiting.splice(waiting.indexOf(ask), 1);
        redraw();
        setTimeout(() => ask.hook && one.dialogs.onCallOutcome(ask.hook.asked, true), rowLag);
      };
      for (const next of steps) {
        if (next.type === 'ask') {
          const ask: (typeof waiting)[number] = { isOnScreen: next.shown === 'beside-hook' };
          waiting.push(ask);
          redraw();
          setTimeout(() => {
            ask.hook = one.ask({ shown: next.shown });
            hooks.push(ask.hook);
            ask.hook.reply.mockImplementation((output) => {
              if (output) return end(ask, 30);
              ask.isOnScreen = true;
              setTimeout(redraw, 20);
            });
            // The transcript has told of the call by the time that a slow hook is heard.
            if (!waiting.includes(ask)) one.dialogs.onCallOutcome(ask.hook.asked, true);
          }, next.hookLag);
        } else if (next.type === 'terminal answers') {
          const shown = waiting.find((ask) => ask.isOnScreen);
          if (shown) end(shown, next.rowLag);
        } else if (next.type === 'browser answers') {
          await one.answer('allow', next.index);
        } else if (next.type === 'look') {
          one.hub.setLooking('browser', next.isLooking);
        } else {
          await wait(next.ms);
        }
      }
      await wait(6_000);
      expect(one.choices()).toHaveLength(waiting.length);
      await wait(2 * HOLD_MS);
      expect(waiting.filter((ask) => !ask.isOnScreen)).toEqual([]);
      expect(one.choices()).toHaveLength(waiting.length);
      for (const ask of [...waiting]) end(ask, 30);
      await wait(1_000);
      expect(one.choices()).toEqual([]);
      expect(one.state.opened).toBeLessThanOrEqual(hooks.length);
      for (const { reply } of hooks) expect(reply).toHaveBeenCalledOnce();
      one.dialogs.close();
    }),
    { seed: 17, numRuns: 400 },
  );
});
