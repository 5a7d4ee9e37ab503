import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { FAKE_CLOCK } from '@/lib/inbox/testing/rig';
import { breachesOf } from './checks';
import { Player } from './player';
import { schedules } from './schedule';
import type { ConformanceServer } from './server';

export type { ConformanceServer };

type CreateServer = () => ConformanceServer | Promise<ConformanceServer>;

const RUNS = Number(process.env.MODEL_RUNS ?? 100);
const SEED = Number(process.env.MODEL_SEED ?? 20_260_101);

/** Plays seeded schedules of requests, turns, replies and faults, and rejects with the shortest that fails. */
export async function checkConformance(createServer: CreateServer, numRuns = RUNS, shrinks = true) {
  const { random } = Math;
  const property = fc.asyncProperty(schedules, async (schedule) => {
    vi.useFakeTimers(FAKE_CLOCK);
    // Backoff jitter is the product's only randomness; fixing it makes a failing run repeat.
    Math.random = () => 0.5;
    const server = await createServer();
    const player = new Player(server, schedule);
    try {
      const breaches = breachesOf(await player.play());
      expect(breaches, JSON.stringify(breaches)).toEqual({});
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
