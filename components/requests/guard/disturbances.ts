import { sameJson } from '@/lib/model/same-json';
import { disturb, guarded, navigated, showReadiness } from './presses';
import { frameOf, scrollerOf } from './scrolling';
import { forgetBelow, forgetShown, recordShown, unshownIn } from './shown';

interface Layout {
  /** From the top of the page, which scrolling leaves alone. */
  top: number;
  scrollHeight: number;
  /** Firefox fires `resize` in a popup after every change, so the size itself is compared. */
  windowSize: string;
  isLoading: boolean;
}

const layouts = new WeakMap<HTMLElement, Layout>();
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

function hasMoved(card: HTMLElement): boolean {
  const [before, now] = [layouts.get(card), layoutOf(card)];
  layouts.set(card, now);
  if (!before) return false;
  // What is folded depends on the window's size.
  if (before.windowSize !== now.windowSize) forgetShown(card);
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

/** Tells the machine which cards have moved, and which show something for the first time. */
export function checkLayout(): void {
  const cards = [...guarded.keys()];
  if (hasChanged) disturb(cards.filter(hasMoved), 'moved');
  hasChanged = false;
  disturb(cards.filter(recordShown), 'revealed');
}

/** For a card that was just scrolled to. What that shows is recorded only once it is drawn. */
export function noteScrolledTo(card: HTMLElement): void {
  if (unshownIn(card).some(({ y, fold }) => !fold && y < frameOf(card).bottom))
    disturb([card], 'revealed');
  noteChange();
}

function onClick({ target }: Event): void {
  const fold = (target as Element).closest('.gap');
  if (fold) forgetBelow(fold);
}

/** Watches the page for whatever moves a card or brings it into view. Called for each new card. */
export function watchPage(): void {
  noteChange();
  if (watching) return;
  watching = true;
  const options = { capture: true, passive: true };
  new MutationObserver(noteChange).observe(document.body, { subtree: true, childList: true });
  addEventListener('scroll', checkLayout, options);
  addEventListener('visibilitychange', noteChange, options);
  addEventListener('resize', noteChange);
  addEventListener('click', onClick, options);
  addEventListener('pointerdown', () => navigated('pointer'), options);
  addEventListener('focusin', showReadiness, options);
}
