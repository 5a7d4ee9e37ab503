import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  hasEnded,
  markOf,
  nextTurnState,
  type TurnEvent,
  type TurnState,
  turnStateOf,
} from './turn-state';

const KNOWN = turnStateOf({ name: 't0', endedAt: 1, at: 1 });
const name = (turn: number): TurnEvent => ({
  type: 'name',
  name: `t${turn}`,
  endedAt: turn + 1,
  isRecent: true,
});
const rest = (turn: number): TurnEvent => ({ type: 'rest', name: `t${turn}`, endedAt: turn + 1 });
const [STEP, WORK, END, FAIL] = (['step', 'work', 'rest', 'fail'] as const).map((type) => ({
  type,
}));

/** The ways in which one turn can come to our notice. `pause` lets the session rest. */
const TELLINGS = {
  streamed: (turn: number) => [STEP, WORK, STEP, END, name(turn), 'pause'],
  namedLate: (turn: number) => [STEP, WORK, STEP, END, 'pause', name(turn)],
  namedAfterRestart: (turn: number) => [STEP, WORK, STEP, END, 'pause', 'restart', name(turn)],
  polled: (turn: number) => [WORK, name(turn - 1), rest(turn), name(turn), 'pause'],
  echoedAtOnce: (turn: number) => [name(turn), STEP, WORK, END, name(turn), 'pause'],
  missed: (turn: number) => [rest(turn), name(turn), 'pause'],
  endedWhileClosed: (turn: number) => [STEP, WORK, 'restart', name(turn), 'pause'],
  failedAtOnce: (turn: number) => [STEP, FAIL, STEP, END, name(turn), 'pause'],
  carriedOn: (turn: number) => [STEP, WORK, STEP, FAIL, STEP, WORK, END, name(turn), 'pause'],
};
/** What can happen between turns, and is none. */
const NOISES = {
  listedAgain: (turn: number) => [rest(turn), name(turn), 'pause'],
  compacted: (turn: number) => [WORK, rest(turn), name(turn), 'pause'],
  echoed: (turn: number) => [WORK, STEP, END, name(turn), 'pause'],
  restarted: (turn: number) => ['restart', name(turn), 'pause'],
};

function countTurns(start: TurnState, script: (TurnEvent | string)[]) {
  let [state, turns] = [start, 0];
  for (const event of script) {
    Object.freeze(state);
    if (event === 'restart') state = turnStateOf(markOf(state, 0));
    else if (typeof event === 'object') state = nextTurnState(state, event);
    else if (hasEnded(state)) state = nextTurnState(state, { type: 'conclude', at: ++turns });
  }
  return turns;
}

it('concludes each turn once, however it is told and whatever comes between', () => {
  const turn = fc.tuple(
    fc.constantFrom(...Object.values(TELLINGS)),
    fc.array(fc.constantFrom(...Object.values(NOISES)), { maxLength: 3 }),
  );
  const property = fc.property(fc.array(turn), (turns) => {
    const script = turns.flatMap(([tell, noises], index) =>
      [tell, ...noises].flatMap((part) => part(index + 1)),
    );
    expect(countTurns(KNOWN, script)).toBe(turns.length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it.each([
  [true, 1],
  [false, 0],
])('takes a session’s first name for news only if it is recent (%s)', (isRecent, turns) => {
  expect(countTurns(turnStateOf(), [{ type: 'name', name: 'a', isRecent }, 'pause'])).toBe(turns);
});
