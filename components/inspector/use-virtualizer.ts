import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

const OVERSCAN_ROWS = 12;

/** Heights are taken from `heightOf` again whenever `count` or one of `layout` changes. */
export function useVirtualizer(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  heightOf: (row: number) => number,
  layout: unknown[],
): Virtualizer<HTMLElement, HTMLElement> {
  const [, redraw] = useState({});
  const options = {
    count,
    estimateSize: heightOf,
    getItemKey: useMemo(() => (row: number) => row, layout),
    overscan: OVERSCAN_ROWS,
    getScrollElement: () => scroller.current,
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    onChange: () => redraw({}),
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}
