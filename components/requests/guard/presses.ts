import { computed, signal } from '@preact/signals';
import { focusOf } from '../keys/keyboard';
import { transition } from '../keys/machine';
import { INITIAL_STATE, nextDeadline, noticeOf, unsteadiness } from '../keys/state';
import type { Effect, Input } from '../keys/types';
import type { Cause } from '../keys/waits';
import { actionsOf, buttonFor, carryOut, describe, type GuardedCard } from './guarded-card';

/** Every card on the page that can be answered. */
export const guarded = new Map<HTMLElement, GuardedCard>();

const state = signal(INITIAL_STATE);
let timer: ReturnType<typeof setTimeout> | undefined;

/** Why the last press was refused, or what would confirm it. */
export const pressNotice = computed(() => noticeOf(state.value));

export function isStrayTyping(): boolean {
  return state.peek().phase.name === 'stray';
}

export function isSending(element: HTMLElement): boolean {
  const card = guarded.get(element);
  return card !== undefined && actionsOf(card).some((action) => action.isSending);
}

function cardWithId(id: string): GuardedCard | undefined {
  return [...guarded.values()].find((card) => card.id === id);
}

/** The innermost card that holds the focus. */
export function focusedCard(): GuardedCard | undefined {
  for (let at = document.activeElement; at instanceof HTMLElement; at = at.parentElement) {
    if (guarded.has(at)) return guarded.get(at);
  }
  return undefined;
}

export function showReadiness(): void {
  const card = focusedCard();
  const isKeyed =
    card && focusOf(card.element, document.activeElement as HTMLElement).on === 'card';
  const isUnsteady = unsteadiness(state.peek(), isKeyed ? card.id : undefined);
  for (const { id, unsteady } of guarded.values()) unsteady.value = isUnsteady(id);
}

/** Gives the page's machine one input, and has `card` carry out the effect. */
export function dispatch(input: Input, card?: GuardedCard, now = performance.now()): Effect {
  const before = state.peek().phase;
  const { state: next, effect } = transition(state.peek(), input, now);
  state.value = next;
  if (before.name === 'confirming' && next.phase !== before && effect.type !== 'pass') {
    // With the focus left on the button, a later Enter would be all that it takes.
    const asking = cardWithId(before.card);
    if (asking && buttonFor(asking, before.action) === document.activeElement)
      asking.element.focus({ preventScroll: true });
  }
  if (card) carryOut(card, effect, next.isKeying);
  showReadiness();

  clearTimeout(timer);
  const deadline = nextDeadline(state.peek());
  if (deadline < Infinity) timer = setTimeout(catchUp, deadline - performance.now(), deadline);
  return effect;
}

/** Gives the machine each tick that was due by `now`, since a busy page runs its timers late. */
export function catchUp(now: number): void {
  for (let due = nextDeadline(state.peek()); due <= now; due = nextDeadline(state.peek())) {
    const { phase } = state.peek();
    const card = phase.name === 'letter' && phase.until <= due ? cardWithId(phase.card) : undefined;
    dispatch({ type: 'tick', card: card && describe(card) }, card, due);
  }
}

/** Holds back presses on these cards for a moment, or only those on one action. */
export function disturb(elements: HTMLElement[], cause: Cause, action?: string): void {
  const cards = elements.flatMap((element) => guarded.get(element)?.id ?? []);
  const hasPointer = cause === 'moved' && document.documentElement.matches(':hover');
  if (cards.length > 0) dispatch({ type: 'disturbed', cards, cause, action, hasPointer });
}

export function navigated(by: 'key' | 'pointer'): void {
  dispatch({ type: 'navigated', by });
}
