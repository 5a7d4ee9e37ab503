import { expect, test } from 'vitest';
import { breachesOf, CHECKS } from './checks';
import type { Gesture, Run } from './run';

const DONE = { status: 'done' } as const;
const FAILED = { status: 'failed', message: 'No.' } as const;
const [A, B, C] = ['c1/s1/a', 'c1/s2/b', 'c1/s3/c'];

/** A was allowed here, B was denied elsewhere, and C waits. A message and a stop were sent. */
function soundRun(): Run {
  const gesture: Gesture = { key: A, yes: true, attempts: 1, result: DONE };
  return {
    waiting: [C],
    cards: [{ key: C, canAnswer: true }],
    badge: '1',
    alerted: [A, C],
    onScreen: [C],
    hasSummary: false,
    gestures: [gesture],
    unprompted: [],
    endings: new Map([
      [A, { yes: true, by: gesture }],
      [B, { yes: false }],
    ]),
    shown: new Set([A]),
    decisions: [
      { key: A, decision: 'Allowed', where: 'here' },
      { key: B, decision: 'Denied', where: 'elsewhere' },
    ],
    commands: [
      { text: 'Hi', attempts: 1, result: DONE, hadTime: true },
      { attempts: 1, result: DONE, hasArrived: true },
    ],
    heard: ['Hi'],
    delivered: ['Hi'],
    expectedTurn: 'Bye',
    turns: [{ message: 'Bye' }],
    endedTurns: 1,
    listedTurns: 1,
  };
}

const { assign } = Object;
const SPOILS: Record<keyof typeof CHECKS, (run: Run) => unknown> = {
  'every request that waits has a card': (run) => run.cards.pop(),
  'every card is of a request that waits, and its only one': (run) => run.cards.push(run.cards[0]),
  'every card can be answered': (run) => assign(run.cards[0], { canAnswer: false }),
  'the badge has the count': (run) => assign(run, { badge: '' }),
  'a request alerts once': (run) => run.alerted.push(A),
  'no alert outlasts its request': (run) => run.onScreen.push(A),
  'the summary stands for the requests without an alert': (run) => run.onScreen.pop(),
  'nothing is written without a gesture': (run) => run.unprompted.push(C),
  'an answer or a stop is written once': (run) => run.commands[1].attempts++,
  'every press has a result': (run) => assign(run.gestures[0], { result: undefined }),
  'an answer reported as done is what the server did': (run) =>
    run.gestures.push({ key: B, yes: true, attempts: 1, result: DONE }),
  // The write for A is another request's, and must not count.
  'an answer reported as done has a write behind it': (run) =>
    run.gestures.push({ key: B, yes: false, attempts: 0, result: DONE }),
  'an answer that was taken is not reported as unused': (run) =>
    assign(run.gestures[0], { result: FAILED }),
  'History has a request once': (run) => run.decisions.push(run.decisions[1]),
  'History has every request that was shown and has ended': (run) => run.decisions.shift(),
  'History has only requests that have ended': (run) => run.endings.delete(B),
  'History says yes only of a yes': (run) => assign(run.decisions[1], { decision: 'Allowed' }),
  'History does not say no of a yes': (run) => assign(run.decisions[0], { decision: 'Denied' }),
  'History says “here” of our only answer': (run) =>
    assign(run.decisions[0], { where: 'elsewhere' }),
  'History says “here” only of an answer that we wrote': (run) =>
    assign(run.decisions[1], { where: 'here' }),
  'a message arrives once': (run) => run.heard.push('Hi'),
  'a command reported as done has arrived': (run) => assign(run.commands[1], { hasArrived: false }),
  'a message reported as not sent has not arrived': (run) =>
    assign(run.commands[0], { result: FAILED, wasAnnounced: true }),
  'a command that went wrong is announced': (run) => assign(run.commands[1], { result: FAILED }),
  'a draft is erased only if it has arrived': (run) => run.delivered.push('Lost'),
  'a draft reported as sent is erased': (run) => run.delivered.pop(),
  'the last turn waits until it is dealt with': (run) => run.turns.pop(),
  'a turn is listed once': (run) => run.listedTurns++,
};

test('a sound run breaks no promise', () => {
  expect(breachesOf(soundRun())).toEqual({});
});

test.each(Object.keys(CHECKS) as (keyof typeof CHECKS)[])('“%s” can fail, and alone', (promise) => {
  const run = soundRun();
  SPOILS[promise](run);
  expect(Object.keys(breachesOf(run))).toEqual([promise]);
});
