import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Rows } from '@/lib/inspector/filter/rows';
import type { Navigation } from '../state/navigation';
import type { RowPlaces } from './row-places';

/** Browsers lay out no element much taller than this, so a longer list scrolls at a scale. */
const MAX_PIXELS = 8_000_000;

interface Move {
  scrollTop: number;
  isAtEnd: boolean;
}

interface RowScroll {
  /** The part of the list that is in view, in the list's own pixels. */
  top: number;
  height: number;
  /** How tall to make the scrolled element. */
  scrollHeight: number;
  onScroll(): void;
}

/** The place is an event, not a distance, so it holds whatever rows come or go above it. */
export function useRowScroll(
  scroller: RefObject<HTMLElement | null>,
  rows: Rows,
  { topOf, rowAt }: RowPlaces,
  { place, follows, target, opened }: Navigation,
): RowScroll {
  const [height, setHeight] = useState(0);
  /** Where we last put or saw the scroll bar. Any other position is the person's move. */
  const known = useRef(0);
  const total = topOf(rows.length);
  const scrollHeight = Math.min(total, MAX_PIXELS);
  const maxTop = Math.max(0, total - height);
  const scale = maxTop / Math.max(1, scrollHeight - height) || 1;
  const placed = topOf(Math.max(0, rows.nearest(place.value.index))) + place.value.offset;
  const top = follows.value ? maxTop : Math.min(placed, maxTop);
  const targetRow = target.value === undefined ? -1 : rows.rowOf(target.value);

  function moveTo(y: number): void {
    const row = rowAt(y);
    place.value = { index: rows.first(row), offset: y - topOf(row) };
  }

  function readMove(): Move | undefined {
    const element = scroller.current;
    if (!element || element.scrollTop === known.current || rows.length === 0) return undefined;
    const { scrollTop, scrollHeight, clientHeight } = element;
    return { scrollTop, isAtEnd: scrollHeight - clientHeight - scrollTop < 2 };
  }

  function applyMove(move: Move | undefined): void {
    if (!move) return;
    known.current = move.scrollTop;
    follows.value = move.isAtEnd && (follows.value || typeof opened.value !== 'number');
    moveTo(move.isAtEnd ? maxTop : Math.min(maxTop, Math.max(0, move.scrollTop * scale)));
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(scroller.current?.clientHeight ?? 0));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  // The open event stays in view through a change of view, filter or size.
  useLayoutEffect(() => {
    if (typeof opened.value === 'number' && !follows.value) target.value = opened.value;
  }, [rows, height]);

  // A move whose scroll event is still to come must not be undone by this drawing.
  const pendingMove = readMove();

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || height === 0) return;
    if (targetRow >= 0) {
      moveTo(Math.min(Math.max(top, topOf(targetRow + 1) - height), topOf(targetRow)));
      follows.value = false;
      target.value = undefined;
      // The link that led here has gone with its view.
      if (document.hasFocus() && document.activeElement === document.body) element.focus();
    } else if (pendingMove) applyMove(pendingMove);
    else {
      if (Math.abs(element.scrollTop - top / scale) >= 1) element.scrollTop = top / scale;
      known.current = element.scrollTop;
    }
  });

  return { top, height, scrollHeight, onScroll: () => applyMove(readMove()) };
}
