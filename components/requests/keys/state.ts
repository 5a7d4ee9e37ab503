import type { Effect, Phase, State, Transition } from './types';
import { TYPING_PAUSE_MS } from './waits';

const REFUSAL_SHOWN_MS = 4_000;

export const IDLE: Phase = { name: 'idle' };
export const INITIAL_STATE: State = { phase: IDLE, waits: [], isKeying: false };

export const LOOKED_LIKE_TYPING =
  'Ignored: that looked like typing. Keys work again after a pause.';
export const ON_ITS_WAY = 'Not taken: this card’s answer is already on its way.';
export const REPEATED = 'Not taken: a held key or a double press counts once.';

export function pass(state: State, phase = state.phase): Transition {
  return { state: { ...state, phase }, effect: { type: 'pass' } };
}

export function take(state: State, effect: Effect, phase = IDLE): Transition {
  return { state: { ...state, phase, refusal: undefined }, effect };
}

/** Every refusal goes through here, so none lacks its reason on the page. */
export function refuse(
  state: State,
  refusal: Omit<Extract<Effect, { type: 'refuse' }>, 'type'>,
  now: number,
): Transition {
  return {
    state: { ...state, refusal: { reason: refusal.reason, until: now + REFUSAL_SHOWN_MS } },
    effect: { type: 'refuse', ...refusal },
  };
}

/** Refuses a character that no box takes, and the keys that follow it until there is a pause. */
export function stray(state: State, now: number, reason = LOOKED_LIKE_TYPING): Transition {
  const phase: Phase = { name: 'stray', until: now + TYPING_PAUSE_MS };
  return refuse({ ...state, phase }, { reason }, now);
}

/** What the page says about the last press: why it was refused, or what would confirm it. */
export function noticeOf({ refusal, phase }: State): string | undefined {
  return refusal?.reason ?? (phase.name === 'confirming' ? phase.prompt : undefined);
}

/** When time alone next changes the state. */
export function nextDeadline({ phase, waits, refusal }: State): number {
  const ends = ['until' in phase ? phase : undefined, refusal, ...waits];
  return ends.reduce((first, end) => Math.min(first, end?.until ?? Infinity), Infinity);
}

/**
 * A test for whether a card would now refuse a press only because it comes too soon. `keyed` is the
 * card that has the focus outside its buttons and boxes, where the next press is a shortcut.
 */
export function unsteadiness(
  { phase, waits }: State,
  keyed: string | undefined,
): (card: string) => boolean {
  if (phase.name === 'stray' || phase.name === 'answered') return () => true;
  const felt = waits.filter(({ card, cause }) => cause !== 'revealed' || card === keyed);
  const cards = new Set(
    [...felt, ...(phase.name === 'letter' ? [phase] : [])].map((on) => on.card),
  );
  return (card) => cards.has(card);
}
