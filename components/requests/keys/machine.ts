import { judge } from './judge';
import { onKey } from './keymap';
import { IDLE, pass, refuse } from './state';
import type { Card, Input, State, Transition } from './types';
import { withWaits } from './waits';

/**
 * Decides what every key and every click on a card does. It is pure: the page describes the card,
 * tells the time, and carries out the effect. The page sends a `tick` at each `nextDeadline`, before
 * any later input.
 */
export function transition(state: State, input: Input, now: number): Transition {
  switch (input.type) {
    case 'key':
      return onKey(state, input, now);
    case 'press':
      return judge(state, input, now);
    case 'tick':
      return onTick(state, input.card, now);
    case 'disturbed':
      return onDisturbed(state, input, now);
    case 'navigated': {
      const isKeying = state.isKeying && input.by === 'key';
      return pass({ ...state, isKeying }, state.phase.name === 'letter' ? state.phase : IDLE);
    }
  }
}

function onTick(before: State, card: Card | undefined, now: number): Transition {
  const { phase, waits, refusal } = before;
  const hasEnded = 'until' in phase && phase.until <= now;
  const state: State = {
    ...before,
    phase: hasEnded ? IDLE : phase,
    waits: waits.filter(({ until }) => until > now),
    refusal: refusal && refusal.until > now ? refusal : undefined,
  };
  if (!hasEnded || phase.name !== 'letter') return pass(state);

  const action = card?.actions.find(({ id }) => id === phase.action);
  if (!card || !action) return refuse(state, { reason: 'Not taken: that card has gone.' }, now);
  // Every wait outlasts a letter's, so one that began meanwhile still refuses it.
  const result = judge(state, { card, action, gesture: 'shortcut' }, now);
  // A bounce would have shown while the letter waited.
  return result.effect.type === 'send'
    ? { ...result, state: { ...result.state, phase: IDLE } }
    : result;
}

function onDisturbed(state: State, input: Input & { type: 'disturbed' }, now: number): Transition {
  const { cards, cause, action } = input;
  // Cards move up after each answer. That can mislead only a hand that is on the mouse.
  if (cause === 'moved' && state.isKeying && !input.hasPointer) return pass(state);
  const added = cards.map((card) => ({ card, action, cause }));
  const next = { ...state, waits: withWaits(state.waits, added, now) };
  const { phase } = state;
  const isVoid = cause === 'changed' && phase.name === 'confirming' && cards.includes(phase.card);
  if (!isVoid) return pass(next);
  return refuse({ ...next, phase: IDLE }, { reason: 'This card has changed. Read it again.' }, now);
}
