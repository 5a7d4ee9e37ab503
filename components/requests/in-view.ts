import { scrollerOf, unsettle } from './use-steady';

const SLACK_PX = 8;
const PAGE_SHARE = 0.85;

/** The cards whose start the keyboard has had in view. */
const begun = new WeakSet<Element>();

/** An element's edges, and the height of the frame, measured from the top of its scrolling frame. */
function placeOf(element: HTMLElement): { top: number; bottom: number; frame: number } {
  const { top, bottom } = element.getBoundingClientRect();
  const outer = scrollerOf(element).getBoundingClientRect();
  const origin = Math.max(outer.top, 0);
  return {
    top: top - origin,
    bottom: bottom - origin,
    frame: Math.min(outer.bottom, innerHeight) - origin,
  };
}

export function isOnScreen(element: HTMLElement): boolean {
  const { top, bottom, frame } = placeOf(element);
  return bottom > 0 && top < frame;
}

export function showStart(card: HTMLElement): void {
  card.scrollIntoView({ block: card.offsetHeight > placeOf(card).frame ? 'start' : 'nearest' });
  begun.add(card);
}

/** Scrolls a page further through a tall card, down or up. False if there is no more of it that way. */
export function turnPage(card: HTMLElement, direction: number): boolean {
  const { top, bottom, frame } = placeOf(card);
  const left = direction > 0 ? bottom - frame : -top;
  if (left <= SLACK_PX) return false;
  scrollerOf(card).scrollBy(0, direction * Math.min(frame * PAGE_SHARE, left + SLACK_PX));
  return true;
}

/**
 * Whether all of a card, down to this control, has been on screen. If not, it shows what comes
 * next: the card's start, or the next page of a tall one.
 */
export function wasShown(card: HTMLElement, control: HTMLElement): boolean {
  const { top, frame } = placeOf(card);
  const end = placeOf(control).bottom;
  const showsStart = top >= -SLACK_PX && top < frame / 2;
  if (showsStart) begun.add(card);
  const isReading = end - top > frame && begun.has(card) && top < frame / 2;
  if (end > 0 && end <= frame + SLACK_PX && (top >= -SLACK_PX || isReading)) return true;
  if (isReading && end > frame) turnPage(card, 1);
  else showStart(card);
  unsettle(card);
  return false;
}
