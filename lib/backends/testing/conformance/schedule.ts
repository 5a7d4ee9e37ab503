import fc from 'fast-check';

const ACTIONS = [
  ...['ask', 'ask', 'ask', 'askTwice', 'answer', 'answer', 'answer', 'answerTwice'],
  ...['answerElsewhere', 'race', 'stop', 'dropStreams', 'restart', 'killWorker', 'editSettings'],
  ...['endTurn', 'endTurn', 'say', 'say', 'sayAgain', 'sayAgain', 'stopHere'],
] as const;

/** What can happen to an answer or a command on its way. */
const FAULTS = [
  'none',
  'none',
  'none',
  'none',
  'lostRequest',
  'lostReply',
  'badGateway',
  'late',
] as const;

export const schedules = fc.record({
  steps: fc.array(
    fc.record({
      action: fc.constantFrom(...ACTIONS),
      pick: fc.nat(999),
      yes: fc.boolean(),
      thenMs: fc.constantFrom(0, 0, 5, 40, 200, 600, 600, 2_000, 6_000),
    }),
    { minLength: 1, maxLength: 30, size: 'max' },
  ),
  lags: fc.array(fc.constantFrom(0, 0, 1, 10, 80, 700), { minLength: 1, maxLength: 11 }),
  faults: fc.array(fc.constantFrom(...FAULTS), { minLength: 1, maxLength: 5 }),
});

export type Schedule = typeof schedules extends fc.Arbitrary<infer Value> ? Value : never;
export type Fault = (typeof FAULTS)[number];
