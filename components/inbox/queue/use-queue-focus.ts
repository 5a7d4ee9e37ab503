import { type ReadonlySignal, useSignal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { noteScrolledTo } from '../../requests/guard/disturbances';
import { ANSWERED } from '../../requests/guard/guarded-card';
import { onKeyDown } from '../../requests/guard/page-input';
import { disturb, isSending, navigated } from '../../requests/guard/presses';
import { showStart, showWithNext, turnPage } from '../../requests/guard/scrolling';
import { shortcutOf } from '../../requests/keys/keyboard';
import { answeredHere } from '../../requests/send-answer';
import { report } from '../../ui/status-line';

const STEPS = new Map([
  ['arrowdown', 1],
  ['arrowup', -1],
]);

function goTo(card: HTMLElement | undefined): void {
  if (!card) return;
  card.focus({ preventScroll: true });
  showStart(card);
  noteScrolledTo(card);
}

/** Keeps the focus on a card: moves it by key, and hands it on when its card is answered or goes. Gives its key. */
export function useQueueFocus(
  stack: RefObject<HTMLElement | null>,
  reveal: { key: string } | undefined,
): ReadonlySignal<string | undefined> {
  const current = useSignal<string>();
  /** The focused card, then those after it, then those before it. */
  const fallbacks = useRef<HTMLElement[]>([]);
  /** The card that was handed the focus, until the person does anything. */
  const untouched = useRef<HTMLElement>(undefined);
  const find = <Found extends HTMLElement>(selector: string): Found[] => [
    ...(stack.current?.querySelectorAll<Found>(selector) ?? []),
  ];

  /** A card whose answer is on its way, and which has passed the focus on. */
  const leaving = useRef<HTMLElement>(undefined);

  useLayoutEffect(() => {
    function onFocus({ target }: FocusEvent): void {
      const cards = find('.card');
      const index = cards.findIndex((card) => card.contains(target as Node));
      if (index < 0) return;
      fallbacks.current = [...cards.slice(index), ...cards.slice(0, index).reverse()];
      current.value = cards[index]?.dataset.key;
    }

    function onKey(event: KeyboardEvent): void {
      const target = event.target as HTMLElement;
      const step = STEPS.get(shortcutOf(event) ?? '');
      if (!step || target.matches('[type=radio]')) return;
      event.preventDefault();
      navigated('key');
      const cards = find('.card');
      const [last] = fallbacks.current;
      const card = target.closest<HTMLElement>('.card') ?? (target.closest('nav') && last);
      if (!card) goTo(cards[0]);
      else if (!turnPage(card, step)) goTo(cards[cards.indexOf(card) + step]);
    }

    // The focus moves on at once, so that whatever is typed next goes whole to the next card.
    function onAnswered(event: Event): void {
      const cards = find('.card');
      const index = cards.indexOf(event.target as HTMLElement);
      if (index < 0) return;
      const others = [...cards.slice(index + 1), ...cards.slice(0, index).reverse()];
      const next = others.find((card) => !isSending(card));
      if (!next) return;
      next.focus({ preventScroll: true });
      // Scrolling would pull the page away from under the pointer.
      if ((event as CustomEvent<boolean>).detail)
        showWithNext(next, cards[cards.indexOf(next) + 1]);
      noteScrolledTo(next);
      leaving.current = cards[index];
      untouched.current = next;
    }

    const listening = new AbortController();
    addEventListener('focusin', onFocus, listening);
    document.addEventListener('keydown', onKeyDown, listening);
    addEventListener('keydown', onKey, listening);
    addEventListener(ANSWERED, onAnswered, listening);
    for (const type of ['keydown', 'pointerdown', 'wheel']) {
      const touch = (): void => {
        untouched.current = undefined;
      };
      addEventListener(type, touch, { signal: listening.signal, capture: true, passive: true });
    }
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    const [last] = fallbacks.current;
    // A click on the background also leaves the focus on the body, and that is the person's doing.
    if (document.activeElement !== document.body || last?.isConnected) return;
    // Keys still on their way must land in the text that they belong to.
    const [unsent] = find<HTMLTextAreaElement>(
      `[data-unsent="${CSS.escape(last?.dataset.key ?? '')}"]`,
    );
    const next = fallbacks.current.find((card) => card.isConnected) ?? find('.card')[0];
    if (unsent && !answeredHere.has(last?.dataset.key ?? '')) unsent.focus();
    else if (!next) find('.empty')[0]?.focus();
    else {
      if (find('.vacancy').length > 0) next.focus({ preventScroll: true });
      else goTo(next);
      // A key already on its way was meant for the card that has gone.
      disturb([next], 'handed');
      untouched.current = next;
    }
  });

  // When a tall card goes, the page closes up around wherever it had been scrolled to.
  useLayoutEffect(() => {
    if (leaving.current?.isConnected !== false) return;
    leaving.current = undefined;
    if (untouched.current === document.activeElement) goTo(untouched.current);
  });

  // An ended turn has the focus only for want of a request, unless the person has taken it up.
  useLayoutEffect(() => {
    const card = untouched.current;
    if (card !== document.activeElement || card.localName === 'article') return;
    const [request] = find('article');
    if (!request || card.querySelector('textarea')?.value) return;
    goTo(request);
    disturb([request], 'handed');
  });

  useLayoutEffect(() => {
    if (!reveal) return;
    const [card] = find(`.card[data-key="${CSS.escape(reveal.key)}"]`);
    if (!card) return report('That request no longer waits.');
    (card.matches('.step-heading + *') ? card.parentElement : card)?.scrollIntoView();
    goTo(card);
    disturb([card], 'handed');
  }, [reveal]);

  return current;
}
