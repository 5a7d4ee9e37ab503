/** Less than this of a line, or of padding, may be cut off and still count as on screen. */
export const SLACK_PX = 6;
/** A new page repeats this much of the one before. */
const OVERLAP_PX = 36;

export interface Frame {
  top: number;
  bottom: number;
}

export function scrollerOf(element: Element): Element {
  return element.closest('.scroller') ?? document.documentElement;
}

/** The stretch of the window in which an element can be seen. */
export function frameOf(element: Element): Frame {
  const { top, bottom } = scrollerOf(element).getBoundingClientRect();
  return { top: Math.max(top, 0), bottom: Math.min(bottom, innerHeight) };
}

export function isInFrame(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  const frame = frameOf(element);
  const middle = (top + bottom) / 2;
  return middle > frame.top && middle < frame.bottom;
}

export function isTall(card: HTMLElement): boolean {
  const { top, bottom } = frameOf(card);
  return card.offsetHeight > bottom - top;
}

export function showStart(card: HTMLElement): void {
  card.scrollIntoView({ block: isTall(card) ? 'start' : 'nearest' });
}

/** Shows a card, and as much of the next as fits, which can then settle before its turn comes. */
export function showWithNext(card: HTMLElement, next: HTMLElement | undefined): void {
  next?.scrollIntoView({ block: 'nearest' });
  showStart(card);
}

/** Scrolls so that reading can go on from `y`, a height in the window, and no further than needed. */
export function showFrom(card: HTMLElement, y: number): void {
  const { top, bottom } = card.getBoundingClientRect();
  const frame = frameOf(card);
  const toStart = top - SLACK_PX - frame.top;
  const toEnd = bottom + SLACK_PX - frame.bottom;
  const distance = Math.max(toStart, Math.min(y - OVERLAP_PX - frame.top, toEnd));
  if (isTall(card)) scrollerOf(card).scrollBy(0, distance);
  else showStart(card);
}

/** Scrolls a page further through a tall card, down or up. False if there is no more of it that way. */
export function turnPage(card: HTMLElement, direction: number): boolean {
  const { top, bottom } = card.getBoundingClientRect();
  const frame = frameOf(card);
  const left = direction > 0 ? bottom - frame.bottom : frame.top - top;
  if (left <= SLACK_PX) return false;
  const covered = card.querySelector<HTMLElement>('.actions')?.offsetHeight ?? 0;
  const page = Math.max(frame.bottom - frame.top - covered - OVERLAP_PX, OVERLAP_PX);
  scrollerOf(card).scrollBy(0, direction * Math.min(page, left + SLACK_PX));
  return true;
}
