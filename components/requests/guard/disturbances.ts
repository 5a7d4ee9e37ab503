import { sameJson } from '@/lib/model/same-json';
import { scrollerOf } from './scrolling';
import { forgetBelow, recordShown } from './shown';
import { SETTLE_MS, type Steadiness, TYPING_PAUSE_MS } from './steadiness';

interface Layout {
  /** From the top of the page, which scrolling leaves alone. */
  top: number;
  scrollHeight: number;
  /** Firefox fires `resize` in a popup after every change, so the size itself is compared. */
  windowSize: string;
  isLoading: boolean;
}

const cards = new Map<HTMLElement, { steadiness: Steadiness; layout?: Layout }>();
let typingUntil = 0;
let watching = false;
let hasChanged = false;

function layoutOf(card: HTMLElement): Layout {
  let top = 0;
  for (let at: Element | null = card; at instanceof HTMLElement; at = at.offsetParent) {
    top += at.offsetTop;
  }
  const { scrollHeight } = scrollerOf(card);
  const isLoading = card.querySelector('[data-loading]') !== null;
  return { top, scrollHeight, windowSize: `${innerWidth} ${innerHeight}`, isLoading };
}

function hasMoved(card: HTMLElement, before: Layout, now: Layout): boolean {
  const { scrollTop, clientHeight } = scrollerOf(card);
  // At the end of a list, removing what lies below pulls everything down.
  const isAtEnd = scrollTop + clientHeight >= now.scrollHeight - 1;
  const wasPulled = isAtEnd && before.scrollHeight > now.scrollHeight;
  return wasPulled || !sameJson({ ...before, scrollHeight: now.scrollHeight }, now);
}

/** Measuring forces a layout, so it waits for the frame, or for a press that comes first. */
function noteChange(): void {
  if (!hasChanged) requestAnimationFrame(checkLayout);
  hasChanged = true;
}

export function checkLayout(): void {
  if (!hasChanged) return;
  hasChanged = false;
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

function watchPage(): void {
  const options = { capture: true, passive: true };
  new MutationObserver(noteChange).observe(document.body, { subtree: true, childList: true });
  addEventListener('scroll', recordAll, options);
  addEventListener('visibilitychange', noteChange, options);
  addEventListener('resize', noteChange);
  addEventListener('click', onClick, options);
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
  noteChange();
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
  for (const { steadiness } of cards.values()) steadiness.disturb(TYPING_PAUSE_MS);
}

export function isStrayTyping(): boolean {
  return performance.now() < typingUntil;
}
