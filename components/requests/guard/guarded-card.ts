import type { Signal } from '@preact/signals';
import type { Draft } from '@/lib/model/draft';
import { isTextBox, questionsIn, TEXT_BOXES } from '../keys/keyboard';
import type { Action, Card, Effect } from '../keys/types';
import { isInFrame, isTall } from './scrolling';
import { showNext, unshownIn } from './shown';

/** Bubbles from a card whose answer has just gone out. Its `detail` is true if a key sent it. */
export const ANSWERED = 'answered';

export interface Control {
  action: Action;
  send(): void;
  /** Brings up what the action needs first: the input that it lacks, or its consequence. */
  prepare?(): void;
}

export interface CardTraits extends Pick<Card, 'takesText' | 'dangers' | 'form'> {
  edit?(change: Draft): void;
}

/** A card on the page, as the machine needs to see it and to act on it. */
export interface GuardedCard {
  id: string;
  element: HTMLElement;
  traits: CardTraits;
  controls: WeakMap<Element, Control>;
  unsteady: Signal<boolean>;
  /** The last yes, if it showed a page instead of answering. A new object each time. */
  heldBack: Signal<{ card: HTMLElement; action: string } | undefined>;
}

function buttonsOf({ element, controls }: GuardedCard): HTMLElement[] {
  const all = [...element.querySelectorAll<HTMLElement>('[data-choice]')];
  return all.filter((button) => controls.has(button));
}

export function buttonFor(card: GuardedCard, action: string): HTMLElement | undefined {
  return buttonsOf(card).find(({ dataset }) => dataset.choice === action);
}

export function actionsOf(card: GuardedCard): Action[] {
  return buttonsOf(card).flatMap((button) => card.controls.get(button)?.action ?? []);
}

/** `button` is the one that was pressed. A key is aimed at the first. */
export function describe(card: GuardedCard, button = buttonsOf(card)[0]): Card {
  const { id, element, traits } = card;
  const unshown = unshownIn(element);
  const isWriting = isTextBox(document.activeElement) && element.contains(document.activeElement);
  return {
    id,
    takesText: traits.takesText,
    dangers: traits.dangers,
    form: traits.form,
    actions: actionsOf(card),
    hasBox: element.querySelector(`:is(${TEXT_BOXES}):enabled`) !== null,
    canJoinBatch: element.querySelector('[data-select]') !== null,
    unseen: unshown.some(({ fold }) => !fold) ? 'text' : unshown[0] && 'folds',
    isOutOfView: !isWriting && button && !isInFrame(button),
  };
}

export function carryOut(card: GuardedCard, effect: Effect, isKeying: boolean): void {
  const { element, heldBack } = card;
  const button = 'action' in effect && effect.action && buttonFor(card, effect.action.id);
  const control = button ? card.controls.get(button) : undefined;
  switch (effect.type) {
    case 'send':
      heldBack.value = undefined;
      control?.send();
      element.dispatchEvent(new CustomEvent(ANSWERED, { bubbles: true, detail: isKeying }));
      break;
    case 'confirm':
      heldBack.value = undefined;
      control?.prepare?.();
      // The button may be folded away until the card has been drawn again.
      queueMicrotask(() => button && offer(button));
      break;
    case 'refuse':
      if (effect.remedy === 'page' && effect.action) turnPage(card, effect.action);
      if (effect.remedy === 'complete') control?.prepare?.();
      if (effect.remedy === 'scroll')
        (button && isTall(element) ? button : element).scrollIntoView({ block: 'nearest' });
      break;
    case 'edit':
      card.traits.edit?.({ replies: effect.replies });
      goToQuestion(questionsIn(element)[effect.question], effect.focus);
      break;
    case 'write':
      startWriting(questionsIn(element)[effect.question ?? -1] ?? element);
      break;
    case 'select':
      element.querySelector<HTMLElement>('[data-select]')?.click();
      break;
    case 'focus-card':
      element.focus({ preventScroll: true });
  }
}

/** Shows a button with the consequence that stands beside it. */
function offer(button: HTMLElement): void {
  button.focus({ preventScroll: true });
  button.parentElement?.scrollIntoView({ block: 'nearest' });
}

function turnPage({ element, heldBack }: GuardedCard, { id, isYes }: Action): void {
  const unshown = unshownIn(element).filter(({ fold }) => isYes || !fold);
  showNext(element, unshown);
  if (isYes) heldBack.value = { card: element, action: id };
}

function goToQuestion(question: HTMLElement | undefined, focus?: 'box' | number): void {
  const option = typeof focus === 'number' ? question?.querySelectorAll('input')[focus] : undefined;
  const box = focus === 'box' ? question?.querySelector<HTMLElement>(TEXT_BOXES) : undefined;
  // A radio in focus would take the arrow keys, which go from card to card.
  (box ?? (option?.type === 'checkbox' ? option : question))?.focus({ preventScroll: true });
  (box ?? option ?? question)?.scrollIntoView({ block: 'nearest' });
}

function startWriting(within: HTMLElement): void {
  const box = within.querySelector<HTMLTextAreaElement>(TEXT_BOXES);
  box?.focus();
  box?.setSelectionRange('default' in box.dataset ? 0 : box.value.length, box.value.length);
}
