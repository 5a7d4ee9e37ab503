import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { sameJson } from '@/lib/model/same-json';
import { isTextBox } from '../keys/keyboard';
import { checkLayout, watchCard } from './disturbances';
import { isInFrame, isTall } from './scrolling';
import { forgetShown, showNext, unshownIn } from './shown';
import { Steadiness } from './steadiness';

export interface AnswerGuard {
  steadiness: Steadiness;
  /** The last yes, if it showed a page instead of answering. */
  heldBack?: { card: HTMLElement; button: HTMLElement };
  /** Runs `answer` if the rule lets this click through. */
  press(event: MouseEvent, meaning: 'yes' | 'no', answer: () => void): void;
  /** Makes the yes that was held back, with the rest unread. */
  acceptUnread(event: MouseEvent): void;
}

/**
 * The one rule for every way of answering: a press counts only once the card has been left alone
 * for a moment, and a yes only once all of the card has been on screen. Keys click the card's
 * buttons, so they go through it too. A yes that comes too early shows the next page instead.
 */
export function useAnswerGuard(
  ref: RefObject<HTMLElement | null>,
  content?: unknown,
  choices?: unknown,
): AnswerGuard {
  const [steadiness] = useState(() => new Steadiness());
  const [heldBack, setHeldBack] = useState<AnswerGuard['heldBack']>();
  const isWaived = useRef(false);
  const known = useRef({ content, choices });

  useLayoutEffect(() => (ref.current ? watchCard(ref.current, steadiness) : undefined), []);

  useLayoutEffect(() => {
    const before = known.current;
    known.current = { content, choices };
    if (!sameJson(before, known.current)) steadiness.disturb();
    // New choices alone are no reason to read everything again.
    if (ref.current && !sameJson(before.content, content)) forgetShown(ref.current);
  });

  function press(event: MouseEvent, meaning: 'yes' | 'no', answer: () => void): void {
    const card = ref.current;
    checkLayout();
    // The second click of a double click was aimed at whatever the first one answered.
    if (!card || steadiness.unsteady.peek() || event.detail > 1) return;
    const button = event.currentTarget as HTMLElement;
    const unshown = meaning === 'yes' ? unshownIn(card) : [];
    const isWriting = isTextBox(document.activeElement) && card.contains(document.activeElement);
    if (isWaived.current || (unshown.length === 0 && (isWriting || isInFrame(button)))) {
      setHeldBack(undefined);
      answer();
      return;
    }
    steadiness.disturb();
    if (unshown.length === 0) {
      (isTall(card) ? button : card).scrollIntoView({ block: 'nearest' });
      return;
    }
    showNext(card, unshown);
    setHeldBack({ card, button });
  }

  function acceptUnread(event: MouseEvent): void {
    if (event.detail > 1) return;
    isWaived.current = true;
    heldBack?.button.click();
    isWaived.current = false;
  }

  return { steadiness, heldBack, press, acceptUnread };
}
