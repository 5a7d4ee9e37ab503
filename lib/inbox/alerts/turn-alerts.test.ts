import { expect, it } from 'vitest';
import type { SessionInfo } from '@/lib/model/session';
import { START_TIME } from '../testing/rig';
import { approval, session } from '../testing/scripted-backend';
import { pass, scriptedRig } from '../testing/scripted-rig';

const ID = 'ended:c1/s1';
const ALL = { onFinish: true, onFailure: true, sound: true };

async function setUp(settings: Parameters<typeof scriptedRig>[0] = { alerts: ALL }) {
  const { rig, server } = await scriptedRig(settings);
  let turns = 0;
  async function runTurn(end: SessionInfo, ids = ['s1']) {
    server.set({ sessions: ids.map((id) => session(id)) });
    await pass(4_000);
    const lastTurn = String(++turns);
    server.set({ sessions: ids.map((id) => session(id, { state: 'finished', lastTurn, ...end })) });
    await pass(2_000);
  }
  return { rig, server, runTurn };
}

it.each<[SessionInfo, string, string, string | undefined]>([
  [
    { lastMessage: '## Summary\n\n**2 tests** still fail. I will look.' },
    'Session finished',
    '2 tests still fail.',
    'finish',
  ],
  [
    { lastMessage: '## Summary\n\nIt is written. Shall I run `npm test`?' },
    'Session asks',
    'Shall I run npm test?',
    'request',
  ],
  [
    { lastMessage: 'I started the build.', stillRunning: ['make', 'make docs'] },
    'Session paused',
    'Still running: make, and 1 more. I started the build.',
    undefined,
  ],
  [
    { state: 'failed', error: 'Bad key', lastMessage: 'Shall I?' },
    'Session failed',
    'Bad key',
    'failure',
  ],
])('says how a turn went: %j', async (end, headline, message, sound) => {
  const { rig, runTurn } = await setUp();
  await runTurn(end);
  expect(rig.onScreen.get(ID)).toMatchObject({ title: `${headline}: Session s1`, message, sound });
});

it('leads to its turn, and goes with it, whichever worker showed it', async () => {
  const { rig, runTurn } = await setUp();
  await runTurn({});
  await rig.boot();
  await pass(2_000);
  const { key } = rig.inbox.turns()[0];
  expect([rig.companion.turnAlerts.target(ID), rig.onScreen.has(ID)]).toEqual([key, true]);
  rig.inbox.dismissTurn(key);
  await pass(500);
  expect(rig.onScreen.size).toBe(0);
});

it('makes one summary of many turns that end together, which shrinks', async () => {
  const { rig, runTurn } = await setUp();
  await runTurn({}, [...'abcdef']);
  expect(rig.alerted).toEqual(['ended']);
  rig.inbox.dismissTurn(rig.inbox.turns()[0].key);
  await pass(500);
  expect([...rig.onScreen.values()]).toMatchObject([{ title: 'Your turn in 5 sessions' }]);
});

it.each([
  ['typed there seconds ago', 0, []],
  ['left it a minute ago', -60_000, [ID]],
  ['was there before the clock was set back', 3_600_000, [ID]],
])('for a terminal where the person %s', async (_, offset, expected) => {
  const { rig, runTurn } = await setUp();
  await runTurn({ attendedAt: Date.now() + offset });
  await pass(60_000);
  expect([rig.alerted, rig.inbox.turns().length]).toEqual([expected, 1]);
});

it('raises no alert while the inbox is in view', async () => {
  const { rig, runTurn } = await setUp();
  rig.companion.setAudience({ present: true, seesRequests: true, inspecting: [] });
  await runTurn({});
  expect([rig.alerted, rig.inbox.turns().length]).toEqual([[], 1]);
});

it('alerts for a request at an attended terminal only once it has stayed unanswered', async () => {
  const { rig, server } = await setUp();
  server.set({ sessions: [session('s1', { attendedAt: Date.now() })], requests: [approval('a')] });
  await pass(14_000);
  expect([rig.alerted, rig.badge?.text]).toEqual([[], '1']);
  await pass(2_000);
  expect(rig.onScreen.get('c1/s1/a')?.sound).toBe('request');
});

it.each([
  ['sounds are not turned on', { alerts: { onFinish: true } }, 2],
  ['its connection is muted', { alerts: ALL, connection: { muted: true } }, 0],
  ['its session is muted', { alerts: { ...ALL, mutedSessions: ['c1/s1'] } }, 0],
  ['alerts are paused', { alerts: { ...ALL, pausedUntil: START_TIME + 3_600_000 } }, 0],
])('makes no sound while %s', async (_, settings, alerts) => {
  const { rig, server, runTurn } = await setUp(settings);
  const sounds = () => [...rig.onScreen.values()].flatMap(({ sound }) => sound ?? []);
  await runTurn({});
  expect(sounds()).toEqual([]);
  server.set({ requests: [approval('a')] });
  await pass(1_000);
  expect([sounds(), rig.alerted.length]).toEqual([[], alerts]);
});
