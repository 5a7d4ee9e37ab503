import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type VirtualItem,
  Virtualizer,
} from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useCallback, useLayoutEffect, useReducer, useState } from 'preact/hooks';

/** Enough to put a list back where it was. */
export interface SavedScroll {
  offset: number;
  measured: VirtualItem<number>[];
  isAtEnd: boolean;
}

interface Options {
  scroller: RefObject<HTMLDivElement | null>;
  count: number;
  estimatedPixels: number;
  /** Whether a list that has no saved place begins at its end. At the end, it follows new entries. */
  startsAtEnd: boolean;
  /** How many entries have been put before the others. What is in view then stays in view. */
  prepended?: number;
  saved?: SavedScroll;
  save(scroll: SavedScroll): void;
}

export type VirtualList = Virtualizer<HTMLDivElement, HTMLElement, number>;

export function useVirtualList(options: Options): VirtualList {
  const { scroller, count, estimatedPixels, startsAtEnd, prepended = 0, saved, save } = options;
  const getItemKey = useCallback((index: number) => index - prepended, [prepended]);
  const [, redraw] = useReducer<number, void>((version) => version + 1, 0);
  const [fixed] = useState(() => ({
    getScrollElement: () => scroller.current,
    estimateSize: () => estimatedPixels,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => redraw(),
    overscan: 4,
    anchorTo: 'end' as const,
    followOnAppend: startsAtEnd,
    initialOffset: saved?.offset,
    initialMeasurementsCache: saved?.measured,
  }));
  const [list] = useState((): VirtualList => new Virtualizer({ ...fixed, count, getItemKey }));
  list.setOptions({ ...fixed, count, getItemKey });

  useLayoutEffect(() => list._willUpdate());
  useLayoutEffect(() => {
    const unmount = list._didMount();
    if (startsAtEnd && (saved?.isAtEnd ?? true)) list.scrollToEnd();
    return () => {
      const offset = list.scrollOffset ?? 0;
      const isAtEnd = offset + (list.scrollRect?.height ?? 0) >= list.getTotalSize() - 2;
      save({ offset, measured: list.takeSnapshot(), isAtEnd });
      unmount();
    };
  }, []);
  return list;
}
