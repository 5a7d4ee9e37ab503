import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { FAKE_CLOCK } from '@/lib/inbox/testing/rig';
import { keyOf, Player } from './player';
import { schedules } from './schedule';
import type { ConformanceServer } from './server';

export type { ConformanceServer };

type CreateServer = () => ConformanceServer | Promise<ConformanceServer>;

const RUNS = Number(process.env.MODEL_RUNS ?? 100);
const SEED = Number(process.env.MODEL_SEED ?? 20_260_101);
const SAYS_YES = /^(Allowed|Answered|Plan approved)/;
const SAYS_NO = /^(Denied|Skipped|Declined|Changes requested)/;

function checkCount({ rig, server }: Player) {
  const expected = server.waiting().map(keyOf).sort();
  const cards = rig.inbox.waiting();
  expect(cards.map(({ key }) => key).sort(), 'the inbox').toEqual(expected);
  const unanswerable = cards.filter(({ request }) => request.choices.length === 0);
  expect(unanswerable, 'unanswerable cards').toEqual([]);
  expect(rig.badge?.text, 'the badge').toBe(String(expected.length || ''));
}

function checkAlerts({ rig }: Player) {
  const ids = rig.inbox.waiting().map(({ key }) => key);
  const alerts = rig.alerted.filter((id) => id.startsWith('c1/'));
  expect(alerts, 'alerts').toEqual([...new Set(alerts)]);
  const shown = [...rig.onScreen.keys()].filter((id) => id.startsWith('c1/'));
  expect(ids, 'alerts on screen').toEqual(
    expect.arrayContaining(shown.map((id) => rig.companion.alerts.target(id))),
  );
  // The summary stands for whichever requests have no alert of their own.
  expect(rig.onScreen.has('summary'), 'the summary').toBe(shown.length < ids.length);
}

function checkAnswers({ gestures, endings, unprompted }: Player) {
  expect(unprompted, 'writes without a gesture').toEqual([]);
  for (const gesture of gestures) {
    const { key, yes, attempts, result, wasCutOff } = gesture;
    const ending = endings.get(key);
    expect(attempts, `writes for one gesture on ${key}`).toBeLessThanOrEqual(1);
    if (wasCutOff) continue;
    expect(result, `the result for ${key}`).toBeDefined();
    if (ending?.tookAfterwards?.yes === yes) continue;
    // A stop is a "no" to servers that report the two alike.
    if (result?.status === 'done')
      expect(
        ending && (ending.yes ?? false),
        `what the server did with ${key}, reported as done`,
      ).toBe(yes);
    if (result?.status === 'done' && !ending?.isSideEffect)
      expect(
        gestures.some((any) => any.attempts > 0),
        `any write behind ${key}, reported as done`,
      ).toBe(true);
    if (ending?.by === gesture)
      expect(['done', 'unknown'], `the result for ${key}, which was taken`).toContain(
        result?.status,
      );
  }
}

function checkHistory({ rig, gestures, endings, shown }: Player) {
  const keys = rig.decisions.map(({ key }) => key);
  expect(keys, 'rows of History').toEqual([...new Set(keys)]);
  expect(keys, 'History').toEqual(
    expect.arrayContaining([...shown].filter((key) => endings.has(key))),
  );
  for (const { key, decision, where, unconfirmed } of rig.decisions) {
    const ending = endings.get(key);
    const row = `“${decision}, ${where}” for ${key}`;
    expect(ending, `the ending behind ${row}`).toBeDefined();
    if (ending?.tookAfterwards && (ending.tookAfterwards.yes ? SAYS_YES : SAYS_NO).test(decision))
      continue;
    if (SAYS_YES.test(decision)) expect(ending?.yes, row).toBe(true);
    if (SAYS_NO.test(decision)) expect(ending?.yes, row).not.toBe(true);
    const own = gestures.filter((gesture) => gesture.key === key && gesture.attempts > 0);
    if (ending?.by && own.length === 1) expect(where, row).toBe('here');
    // A server that drops repeats cannot tell our answer from the same one given just before.
    const isOurs = ending?.by || ending?.isSideEffect || own.some(({ yes }) => yes === ending?.yes);
    const isSibling = gestures.some(({ yes, attempts }) => attempts > 0 && !yes) && !ending?.yes;
    if (where === 'here' && !unconfirmed)
      expect(Boolean(isOurs || (own.length === 0 && isSibling)), row).toBe(true);
  }
}

/** Plays seeded schedules of requests, answers and faults, and rejects with the shortest that fails. */
export async function checkConformance(createServer: CreateServer, numRuns = RUNS, shrinks = true) {
  const { random } = Math;
  const property = fc.asyncProperty(schedules, async (schedule) => {
    vi.useFakeTimers(FAKE_CLOCK);
    // Backoff jitter is the product's only randomness; fixing it makes a failing run repeat.
    Math.random = () => 0.5;
    const server = await createServer();
    const player = new Player(server, schedule);
    try {
      await player.play();
      for (const check of [checkAnswers, checkCount, checkAlerts, checkHistory]) check(player);
    } finally {
      player.rig.kill();
      await server.close?.();
      Math.random = random;
      vi.useRealTimers();
    }
  });
  await fc.assert(property, {
    numRuns,
    seed: SEED,
    endOnFailure: !shrinks,
    includeErrorInReport: true,
  });
}

export function testConformance(name: string, createServer: CreateServer) {
  test(
    `${name} conforms through random faults`,
    () => checkConformance(createServer),
    120_000 + RUNS * 500,
  );
}
