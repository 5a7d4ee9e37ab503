import { focusOf, isTextBox, keyOf } from '../keys/keyboard';
import type { Effect, Key } from '../keys/types';
import { checkLayout } from './disturbances';
import { describe, type GuardedCard } from './guarded-card';
import { catchUp, dispatch, focusedCard } from './presses';

/** Whether the browser should go on to do what it does with the key, such as writing it. */
function keepsDefault({ type }: Effect, key: Key): boolean {
  return type === 'pass' || type === 'write' || (type === 'edit' && key.name === 'compose');
}

/** Gives a key to the machine, for the card that has the focus or for none. */
export function onKeyDown(event: KeyboardEvent): void {
  const key = keyOf(event);
  if (!key) return;
  checkLayout();
  // A letter whose wait has ended moves the focus, so the event's target may be out of date.
  catchUp(event.timeStamp);
  const target = document.activeElement as HTMLElement;
  const card = focusedCard();
  if (!card && isTextBox(target)) return;
  const focus = card ? focusOf(card.element, target) : ({ on: 'card' } as const);
  const input = { type: 'key', key, focus, card: card && describe(card) } as const;
  const effect = dispatch(input, card, event.timeStamp);
  if (!keepsDefault(effect, key)) event.preventDefault();
  // A letter that is text must not also be one of the page's shortcuts.
  if (effect.type === 'write' || effect.type === 'edit') event.stopPropagation();
}

/** Gives the machine a click that stands for `button`, by the pointer or by a key. */
export function onClick(
  event: MouseEvent,
  card: GuardedCard,
  button: HTMLElement,
  acceptsUnread = false,
): void {
  checkLayout();
  catchUp(event.timeStamp);
  const action = card.controls.get(button)?.action;
  if (!action) return;
  const isByKey = event.detail === 0 && document.activeElement === event.currentTarget;
  const gesture = isByKey ? 'button' : 'pointer';
  const press = { action, gesture, isRepeat: event.detail > 1, acceptsUnread } as const;
  dispatch({ type: 'press', card: describe(card, button), ...press }, card, event.timeStamp);
}
