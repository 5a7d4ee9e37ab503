import { cutAt, lengthOf, missingFrom, type Ranges, withRange } from './ranges';
import { frameOf, isTall, SLACK_PX, showFrom } from './scrolling';

/** What must be seen: each child of a `data-parts` element, unless it is `data-optional`. */
const PARTS = '[data-parts] > :not([data-parts], [data-optional])';
const FOLDS = '.gap:not(.harmless)';
const ROW_PX = 18;

/** By part, the stretches of its height that have been on screen at this width. */
const shown = new WeakMap<Element, { width: number; ranges: Ranges }>();

let pageTurn = 0;

function rangesOf(part: Element): Ranges {
  const record = shown.get(part);
  return record?.width === part.clientWidth ? record.ranges : [];
}

function setRanges(part: Element, ranges: Ranges): void {
  shown.set(part, { width: part.clientWidth, ranges });
}

/** Notes what of a card is on screen now. True if some of that had never been. */
export function recordShown(card: HTMLElement): boolean {
  const frame = frameOf(card);
  const { top, bottom } = card.getBoundingClientRect();
  const isBehindDialog = document.querySelector('dialog[open]')?.contains(card) === false;
  if (document.hidden || isBehindDialog || bottom <= frame.top || top >= frame.bottom) return false;
  let gained = 0;
  card.toggleAttribute('data-tall', isTall(card));
  for (const part of card.querySelectorAll(PARTS)) {
    // A tall card's buttons stay in view, over whatever lies behind them.
    const actions = part.closest('.card, .batch')?.querySelector('.actions');
    const end = Math.min(frame.bottom, actions?.getBoundingClientRect().top ?? Infinity);
    const { top, height } = part.getBoundingClientRect();
    const onScreen = [Math.max(frame.top - top, 0), Math.min(end - top, height)] as const;
    const before = rangesOf(part);
    setRanges(part, withRange(before, onScreen));
    gained += lengthOf(rangesOf(part)) - lengthOf(before);
  }
  return gained > SLACK_PX;
}

export function forgetShown(card: HTMLElement): void {
  for (const part of card.querySelectorAll(PARTS)) shown.delete(part);
}

/** Opening a fold puts new rows where others were seen. */
export function forgetBelow(fold: Element): void {
  const part = fold.closest(PARTS);
  if (!part) return;
  const offset = fold.getBoundingClientRect().top - part.getBoundingClientRect().top;
  setRanges(part, cutAt(rangesOf(part), offset));
}

export interface Unshown {
  /** Its height in the window. */
  y: number;
  rows: number;
  fold?: HTMLElement;
}

/** What of a card has never been on screen, from the top down. Content that is still loading counts. */
export function unshownIn(card: HTMLElement): Unshown[] {
  const stretches = [...card.querySelectorAll(PARTS)].flatMap((part) => {
    const { top, height } = part.getBoundingClientRect();
    return missingFrom(rangesOf(part), height)
      .filter(([from, to]) => to - from > SLACK_PX)
      .map(([from, to]) => ({ y: top + from, rows: (to - from) / ROW_PX }));
  });
  const folds = [...card.querySelectorAll<HTMLElement>(`${FOLDS}, [data-loading]`)]
    .filter((fold) => fold.closest(PARTS))
    .map((fold) => ({
      y: fold.getBoundingClientRect().top,
      rows: Number(fold.dataset.rows ?? 1),
      fold,
    }));
  return [...stretches, ...folds].sort((a, b) => a.y - b.y);
}

/** Brings the next page on screen, and opens the folds that it reaches. */
export function showNext(card: HTMLElement, unshown: Unshown[]): void {
  const start = unshown[0]?.y ?? 0;
  const { top, bottom } = frameOf(card);
  const offset = start - card.getBoundingClientRect().top;
  for (const { y, fold } of unshown) if (y - start < bottom - top) fold?.click();
  // A page that another replaces within one frame is never painted, and must not count as shown.
  cancelAnimationFrame(pageTurn);
  // The rows of a fold are drawn after this call returns.
  pageTurn = requestAnimationFrame(() => {
    showFrom(card, card.getBoundingClientRect().top + offset);
    recordShown(card);
  });
}
