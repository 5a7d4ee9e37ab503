import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_TURNS, nextTurns, type TurnChange, type TurnEvent } from './turn';

const FINISHED = { ending: 'finished' } as const;
const STOPPED = { ending: 'stopped' } as const;

/** Plays events at their times, with a tick every 50 ms. `rest` holds the spans in which the status is idle. */
function play(timeline: [number, TurnEvent][], rest: [number, number][] = [], until = 10_000) {
  const ticks = Array.from({ length: until / 50 }, (_, index): [number, TurnEvent] => {
    const now = index * 50;
    const restingSince = rest.find(([from, to]) => from <= now && now < to)?.[0];
    return [now, { type: 'tick', restingSince }];
  });
  let turns = NO_TURNS;
  const changes: (TurnChange & { at: number })[] = [];
  for (const [at, event] of [...timeline, ...ticks].sort(([a], [b]) => a - b)) {
    const next = nextTurns(turns, event, at);
    turns = next.turns;
    changes.push(...next.changes.map((change) => ({ ...change, at })));
  }
  return { phase: turns.turn.phase, changes };
}

const start = (id: string, at: number): [number, TurnEvent] => [
  at,
  { type: 'start', id, startedAt: at },
];
const stop = (id: string, at: number): [number, TurnEvent] => [
  at,
  { type: 'stop', id, startedAt: at, end: FINISHED },
];

test('a stop that the user’s hook vetoes is no end', () => {
  const { changes } = play([start('a', 1), stop('a', 100), stop('a', 5_000)], [[5_050, Infinity]]);
  expect(changes).toMatchObject([{ action: 'start' }, { ending: 'finished', at: 5_300 }]);
});

test('the transcript ends a turn whose sub-agent keeps the status busy', () => {
  const { changes } = play([
    start('a', 1),
    stop('a', 100),
    [200, { type: 'recorded', id: 'a', end: FINISHED }],
  ]);
  expect(changes).toMatchObject([{ action: 'start' }, { ending: 'finished', at: 200 }]);
});

test('a terminal that comes to rest without a word was stopped', () => {
  const { changes } = play(
    [start('a', 1)],
    [
      [0, 20],
      [3_000, Infinity],
    ],
  );
  expect(changes).toMatchObject([{ action: 'start' }, { ending: 'stopped', at: 4_000 }]);
});

test('work without a turn starts and ends none, even if Esc stops it', () => {
  const timeline: [number, TurnEvent][] = [
    [1, { type: 'became-busy' }],
    [500, { type: 'end', id: 'a', startedAt: 500, end: STOPPED }],
  ];
  expect(play(timeline)).toEqual({ phase: 'busy', changes: [] });
  expect(play(timeline, [[600, Infinity]])).toEqual({ phase: 'resting', changes: [] });
});

test('a later turn with the id of the one before still ends', () => {
  const { changes } = play([start('a', 1), stop('a', 100), stop('a', 5_000)], [[150, Infinity]]);
  expect(changes.map(({ action }) => action)).toEqual(['start', 'end', 'start', 'end']);
});

const realTurn = fc.record({
  ending: fc.constantFrom('finished', 'stopped', 'failed'),
  lasts: fc.integer({ min: 30, max: 1_500 }),
  pauseAfter: fc.constantFrom(10, 400, 1_500),
  isVetoed: fc.boolean(),
});

test('each turn starts once and ends once, as it really did, however late its news comes', () => {
  const news = fc.record({
    turns: fc.array(realTurn, { minLength: 1, maxLength: 4 }),
    hookLag: fc.integer({ min: 0, max: 200 }),
    rowLag: fc.option(fc.integer({ min: 0, max: 2_000 }), { nil: undefined }),
  });
  fc.assert(
    fc.property(news, ({ turns, hookLag, rowLag }) => {
      const timeline: [number, TurnEvent][] = [];
      const rest: [number, number][] = [];
      let now = 1;
      const hook = (event: object) =>
        timeline.push([now + hookLag, { ...event, startedAt: now } as TurnEvent]);
      const row = (event: TurnEvent) =>
        rowLag !== undefined && timeline.push([now + rowLag, event]);
      for (const [index, { ending, lasts, pauseAfter, isVetoed }] of turns.entries()) {
        const id = `turn ${index}`;
        hook({ type: 'start', id });
        row({ type: 'start', id });
        now += lasts;
        if (isVetoed) hook({ type: 'stop', id, end: FINISHED });
        now += lasts;
        hook({ type: ending === 'finished' ? 'stop' : 'end', id, end: { ending } });
        now += 1;
        row({ type: 'recorded', id, end: { ending } });
        rest.push([now, index === turns.length - 1 ? Infinity : now + pauseAfter]);
        now += pauseAfter;
      }
      const { phase, changes } = play(timeline, rest, 25_000);
      expect(phase).toBe('resting');
      expect(changes).toMatchObject(
        turns.flatMap(({ ending }, index) => [
          { action: 'start', id: `turn ${index}` },
          { action: 'end', id: `turn ${index}`, ending },
        ]),
      );
    }),
    { seed: 17, numRuns: 400 },
  );
});
