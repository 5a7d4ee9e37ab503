import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type VirtualItem,
  Virtualizer,
} from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

const OVERSCAN_ROWS = 6;
/** The virtualizer places every row again when its count changes, so it gets room to grow into. */
const SPARE_ROWS = 2 ** 14;

export interface VirtualList {
  virtualizer: Virtualizer<HTMLElement, HTMLElement>;
  items: VirtualItem[];
  height: number;
}

/** `heightOf` is also asked about rows to come. It is asked again when one of `layout` changes. */
export function useVirtualizer(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  heightOf: (row: number) => number,
  layout: unknown[],
): VirtualList {
  const [, redraw] = useState({});
  const options = {
    count: Math.ceil(count / SPARE_ROWS) * SPARE_ROWS,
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
  const items = virtualizer.getVirtualItems().filter(({ index }) => index < count);
  return { virtualizer, items, height: virtualizer.measurementsCache[count - 1]?.end ?? 0 };
}
