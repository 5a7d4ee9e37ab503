import { scrollerOf } from './scrolling';
import { forgetBelow, recordShown } from './shown';
import { SETTLE_MS, type Steadiness, TYPING_PAUSE_MS } from './steadiness';

interface Layout {
  /** From the top of the page, which scrolling leaves alone. */
  top: number;
  scrollHeight: number;
  isLoading: boolean;
}

const cards = new Map<HTMLElement, { steadiness: Steadiness; layout?: Layout }>();
let typingUntil = 0;
let watching = false;

function layoutOf(card: HTMLElement): Layout {
  let top = 0;
  for (let at: Element | null = card; at instanceof HTMLElement; at = at.offsetParent) {
    top += at.offsetTop;
  }
  const { scrollHeight } = scrollerOf(card);
  return { top, scrollHeight, isLoading: card.querySelector('[data-loading]') !== null };
}

function hasMoved(card: HTMLElement, before: Layout, now: Layout): boolean {
  const { scrollTop, clientHeight } = scrollerOf(card);
  // At the end of a list, removing what lies below pulls everything down.
  const isAtEnd = scrollTop + clientHeight >= now.scrollHeight - 1;
  const wasPulled = isAtEnd && before.scrollHeight > now.scrollHeight;
  return wasPulled || before.top !== now.top || before.isLoading !== now.isLoading;
}

function checkLayout(): void {
  for (const [card, entry] of cards) {
    const layout = layoutOf(card);
    if (entry.layout && hasMoved(card, entry.layout, layout)) entry.steadiness.disturb();
    entry.layout = layout;
  }
  recordAll();
}

function recordAll(): void {
  for (const card of cards.keys()) recordShown(card);
}

function disturbAll(ms?: number): void {
  for (const { steadiness } of cards.values()) steadiness.disturb(ms);
}

function watchPage(): void {
  const options = { capture: true, passive: true };
  new MutationObserver(checkLayout).observe(document.body, { subtree: true, childList: true });
  addEventListener('scroll', recordAll, options);
  addEventListener('visibilitychange', recordAll, options);
  addEventListener('resize', () => {
    disturbAll();
    checkLayout();
  });
  addEventListener('click', onClick, options);
  queueMicrotask(checkLayout);
}

function onClick({ target }: Event): void {
  const fold = (target as Element).closest('.gap');
  if (fold) forgetBelow(fold);
}

/** Disturbs a card when it appears and whenever it moves. Returns the function that stops this. */
export function watchCard(card: HTMLElement, steadiness: Steadiness): () => void {
  if (!watching) watchPage();
  watching = true;
  cards.set(card, { steadiness });
  steadiness.disturb(Math.max(SETTLE_MS, typingUntil - performance.now()));
  return () => {
    steadiness.stop();
    cards.delete(card);
  };
}

/** For a card that has come under the keyboard without moving. */
export function disturb(card: HTMLElement): void {
  cards.get(card)?.steadiness.disturb();
}

/** Text is being typed where no box takes it, so the keys that follow are no decisions either. */
export function noteStrayTyping(): void {
  typingUntil = performance.now() + TYPING_PAUSE_MS;
  disturbAll(TYPING_PAUSE_MS);
}

export function isStrayTyping(): boolean {
  return performance.now() < typingUntil;
}
