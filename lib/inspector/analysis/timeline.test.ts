import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { end, GAP, play, start } from '../testing/scripted';
import { ownTimeOf, segmentsOf } from './bars';
import { totalsOf } from './segments';
import { fit, ticksOf, zoom } from './time-axis';
import { timelineOf } from './timeline';

async function lanesOf(sessions: Parameters<typeof play>, now?: number) {
  const { index } = await play(...sessions);
  const { lanes } = timelineOf(index, {
    nowFor: (item) => (item.leftOpen ? undefined : now),
    askedAt: () => undefined,
  });
  return lanes.map(({ bars, segments, depth }) => ({
    depth,
    bars,
    totals: totalsOf(segments),
    times: Object.fromEntries(bars.map((bar) => [bar.item.id ?? bar.item.kind, ownTimeOf(bar)])),
  }));
}

const laneOf = async (events: LoggedEvent[], now?: number) => (await lanesOf([[events]], now))[0];

it('gives the wait for a person to neither the model nor the tool that spans it', async () => {
  const lane = await laneOf([
    ...[start(0, 'turn', 't'), start(0, 'model', 'm'), start(1, 'tool', 'c')],
    ...[start(1, 'request', 'q'), end(26, 'request', 'q'), end(28, 'tool', 'c')],
    ...[end(29, 'turn', 't'), end(31, 'model', 'm')],
  ]);
  expect(lane?.totals).toEqual({ model: 2_000, tool: 2_000, person: 25_000, unknown: 0 });
  expect(lane?.times).toEqual({ t: 29_000, m: 2_000, c: 2_000, q: 25_000 });
});

it('counts parallel calls once, and a wait up to now', async () => {
  const calls = [
    start(2, 'tool', 'a'),
    start(3, 'tool', 'b'),
    end(4, 'tool', 'a'),
    end(5, 'tool', 'b'),
  ];
  const lane = await laneOf([start(1, 'turn'), ...calls, start(6, 'request', 'q')], 10_000);
  expect(lane?.totals).toEqual({ model: 2_000, tool: 3_000, person: 4_000, unknown: 0 });
});

it('invents no time for a replay, and uses a duration that the server gave', async () => {
  const lane = await laneOf(
    [
      ...[start(undefined, 'turn', 't'), start(undefined, 'request', 'q')],
      ...[end(undefined, 'request', 'q'), end(undefined, 'tool', 'c', { durationMs: 70 })],
    ],
    10_000,
  );
  expect(lane?.bars.map(({ extent }) => extent)).toEqual([undefined, undefined, undefined]);
  expect(lane?.times).toEqual({ t: undefined, q: undefined, c: 70 });
});

it('does not give a call the time of a wait that has none', async () => {
  const wait = [start(undefined, 'request', 'q', { callId: 'c' }), end(undefined, 'request', 'q')];
  const call = [start(1, 'tool', 'c'), ...wait, end(26, 'tool', 'c')];
  const lane = await laneOf([start(0, 'turn'), ...call, end(27, 'turn')]);
  expect(lane?.totals).toEqual({ model: 2_000, tool: 0, person: 0, unknown: 25_000 });
});

it('measures nothing across a gap, unless both ends were seen', async () => {
  const before = [start(0, 'turn', 't'), start(1, 'request', 'q'), GAP];
  const unseen = await laneOf([...before, start(500, 'tool', 'c'), end(502, 'turn')], 900_000);
  expect(unseen?.totals).toEqual({ model: 1_000, tool: 2_000, person: 0, unknown: 0 });
  expect(unseen?.bars[1]?.extent).toMatchObject({ from: 1_000, to: 1_000, isPartial: true });
  const endSeen = await laneOf([...before, end(60, 'turn', 't')]);
  expect(endSeen?.totals).toEqual({ model: 1_000, tool: 0, person: 0, unknown: 59_000 });
});

it('gives a sub-agent a lane, and counts its wait for a person in its parent', async () => {
  const parent = [
    start(0, 'turn'),
    start(1, 'tool', 'task'),
    end(9, 'tool', 'task'),
    end(9, 'turn'),
  ];
  const child = [
    start(2, 'turn'),
    start(3, 'request', 'q'),
    end(8, 'request', 'q'),
    end(9, 'turn'),
  ];
  expect(await lanesOf([[child, { key: 'c1/s2', parentKey: 'c1/s1' }], [parent]])).toMatchObject([
    { depth: 0, totals: { model: 1_000, tool: 3_000, person: 5_000 } },
    { depth: 1, totals: { model: 2_000, person: 5_000 } },
  ]);
});

it('always adds up to the turn, and keeps every call within it', async () => {
  const step = fc.tuple(
    fc.constantFrom(start, end),
    fc.nat(120),
    fc.constantFrom('tool' as const, 'model' as const, 'request' as const, 'retry' as const),
    fc.constantFrom('a', 'b', 'c'),
  );
  const property = fc.asyncProperty(fc.array(step), async (steps) => {
    const inner = steps.map(([make, second, kind, id]) => make(second, kind, id));
    const lane = await laneOf([start(10, 'turn'), ...inner, end(100, 'turn')]);
    expect(Object.values(lane?.totals ?? {}).reduce((sum, ms) => sum + ms)).toBe(90_000);
    const calls = lane?.bars.filter(({ item }) => item.kind !== 'request').flatMap(segmentsOf);
    expect(calls?.filter(({ from, to }) => from < 10_000 || to > 100_000)).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

it('zooms about a point, within the bounds, with round ticks', () => {
  const bounds = { from: 0, to: 8_000 };
  expect(fit(zoom(bounds, 0.5, 0.25), bounds)).toEqual({ from: 1_000, to: 5_000 });
  expect(fit({ from: 7_000, to: 9_000 }, bounds)).toEqual({ from: 6_000, to: 8_000 });
  expect(fit(zoom(bounds, 2), bounds)).toBeUndefined();
  expect(ticksOf({ from: 700, to: 8_000 }, 4, 0).times).toEqual([2_000, 4_000, 6_000, 8_000]);
});

it('keeps a turn whole across a gap, and calls the unseen time unknown', async () => {
  const lane = await laneOf([
    ...[start(0, 'turn', 't'), start(1, 'tool', 'a'), end(2, 'tool', 'a'), GAP],
    ...[start(10, 'tool', 'b'), end(13, 'tool', 'b'), end(16, 'turn', 't')],
  ]);
  expect(lane?.bars.map(({ item }) => item.id ?? item.kind)).toEqual(['t', 'a', 'gap', 'b']);
  expect(lane?.totals).toEqual({ model: 4000, tool: 4000, unknown: 8000, person: 0 });
});

it('gives a turn that the log joined late its end, and keeps it apart from one before a gap', async () => {
  const lane = await laneOf([
    ...[start(0, 'turn', 'early'), GAP],
    ...[start(10, 'tool', 'b'), end(13, 'tool', 'b'), end(16, 'turn', 'late')],
  ]);
  const turns = lane?.bars.filter(({ item }) => item.kind === 'turn');
  expect(turns).toMatchObject([
    { item: { id: 'early' }, extent: { to: 0, isPartial: true } },
    { item: { id: 'late' }, extent: { from: 10_000, to: 16_000, isPartial: true } },
  ]);
});

it('marks what was evicted', async () => {
  const [lane] = await lanesOf([[[start(0, 'turn', 't')], { evicted: 3 }]]);
  expect(lane?.bars[0]?.item.label).toMatch(/^3 earlier events evicted/);
});
