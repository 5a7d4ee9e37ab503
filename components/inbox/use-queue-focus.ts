import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isTyping, shortcutOf } from '../requests/card-keys';
import { showStart, turnPage } from '../requests/in-view';
import { unsettle } from '../requests/use-steady';
import { report } from '../ui/status-line';

const STEPS = new Map([
  ['arrowdown', 1],
  ['arrowup', -1],
]);

function cardsIn(list: HTMLElement | null): HTMLElement[] {
  return [...(list?.querySelectorAll('article') ?? [])];
}

function goTo(card: HTMLElement | undefined): void {
  card?.focus({ preventScroll: true });
  if (card) showStart(card);
}

/** Keeps the focus on a card: moves it by key, and hands it on when its card goes. */
export function useQueueFocus(
  list: RefObject<HTMLElement | null>,
  reveal: { key: string } | undefined,
  onBatchKey: (() => void) | undefined,
): void {
  /** The focused card, then those after it, then those before it. */
  const heirs = useRef<HTMLElement[]>([]);

  useLayoutEffect(() => {
    function onFocus({ target }: FocusEvent): void {
      const cards = cardsIn(list.current);
      const index = cards.findIndex((card) => card.contains(target as Node));
      if (index >= 0) heirs.current = [...cards.slice(index), ...cards.slice(0, index).reverse()];
    }

    function onKey(event: KeyboardEvent): void {
      const target = event.target as HTMLElement;
      const card = target.closest('article');
      if (event.key === 'Escape' && card && isTyping(event) && !event.isComposing) {
        event.preventDefault();
        card.focus();
      }
      const key = shortcutOf(event) ?? '';
      if (key === 'b') onBatchKey?.();
      const step = STEPS.get(key);
      if (!step || target.matches('[type=radio]')) return;
      event.preventDefault();
      const cards = cardsIn(list.current);
      if (!card) goTo(cards[0]);
      else if (!turnPage(card, step)) goTo(cards[cards.indexOf(card) + step]);
    }

    const listening = new AbortController();
    addEventListener('focusin', onFocus, listening);
    addEventListener('keydown', onKey, listening);
    return () => listening.abort();
  }, [list, onBatchKey]);

  useLayoutEffect(() => {
    if (document.activeElement !== document.body) return;
    // A click on the background also leaves the focus on the body, and that is the person's doing.
    if (heirs.current[0]?.isConnected) return;
    const heir = heirs.current.find((card) => card.isConnected) ?? cardsIn(list.current)[0];
    if (!heir) return list.current?.querySelector<HTMLElement>('.empty')?.focus();
    if (list.current?.querySelector('.vacancy')) heir.focus({ preventScroll: true });
    else goTo(heir);
    // A key already on its way was meant for the card that has gone.
    unsettle(heir);
  });

  useLayoutEffect(() => {
    if (!reveal) return;
    const card = cardsIn(list.current).find(({ dataset }) => dataset.key === reveal.key);
    if (card) goTo(card);
    else report('That request no longer waits.');
  }, [list, reveal]);
}
