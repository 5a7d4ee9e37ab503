import { type ReadonlySignal, signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { sameJson } from '@/lib/model/same-json';
import type { Action } from '../keys/types';
import { watchPage } from './disturbances';
import { buttonFor, type CardTraits, type Control, type GuardedCard } from './guarded-card';
import { onClick } from './page-input';
import { disturb, guarded } from './presses';
import { forgetShown } from './shown';

interface ButtonProps {
  ref(button: HTMLElement | null): void;
  'data-choice': string;
  'data-role': Action['role'];
  'aria-disabled': boolean | ReadonlySignal<boolean>;
  onClick(event: MouseEvent): void;
}

export interface AnswerGuard extends Pick<GuardedCard, 'unsteady' | 'heldBack'> {
  /** The attributes of a button that sends something. They make it one of the card's actions. */
  button(action: Action, send: Control['send'], prepare?: Control['prepare']): ButtonProps;
  /** Makes the yes that was held back, with the rest unread. */
  acceptUnread(event: MouseEvent): void;
}

interface Options extends CardTraits {
  /** What the card shows. If it changes, the card must be read again. */
  content?: unknown;
  /** What its actions would do. One that changes takes no press for a moment. */
  choices?: { id: string }[];
}

let cards = 0;

/** Puts a card's keys and buttons under the page's machine, which decides what each press does. */
export function useAnswerGuard(
  ref: RefObject<HTMLElement | null>,
  options: Options = {},
): AnswerGuard {
  const card = useRef<GuardedCard>(undefined);
  const [own] = useState(() => ({
    id: String(++cards),
    controls: new WeakMap<Element, Control>(),
    unsteady: signal(true),
    heldBack: signal<GuardedCard['heldBack']['value']>(),
  }));

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    card.current = { ...own, element, traits: options };
    guarded.set(element, card.current);
    watchPage();
    disturb([element], 'arrived');
    return () => void guarded.delete(element);
  }, []);

  useLayoutEffect(() => {
    if (!card.current) return;
    noteChanges(card.current.element, card.current.traits, options);
    card.current.traits = options;
  });

  return {
    unsteady: own.unsteady,
    heldBack: own.heldBack,
    button: (action, send, prepare) => ({
      ref: (button) => void (button && own.controls.set(button, { action, send, prepare })),
      'data-choice': action.id,
      'data-role': action.role,
      'aria-disabled': action.isSending || own.unsteady,
      onClick: (event) =>
        card.current && onClick(event, card.current, event.currentTarget as HTMLElement),
    }),
    acceptUnread(event): void {
      const button = card.current && buttonFor(card.current, own.heldBack.peek()?.action ?? '');
      if (card.current && button) onClick(event, card.current, button, true);
    },
  };
}

function noteChanges(element: HTMLElement, before: Options, after: Options): void {
  if (!sameJson(before.content, after.content)) {
    forgetShown(element);
    disturb([element], 'changed');
  }
  for (const choice of after.choices ?? []) {
    const known = before.choices?.find(({ id }) => id === choice.id);
    if (!sameJson(known, choice)) disturb([element], 'changed', choice.id);
  }
}
