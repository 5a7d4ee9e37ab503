import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { sameJson } from '@/lib/model/same-json';

/** Longer than it takes to abort a click or a key press that was meant for what was there before. */
const STEADY_MS = 400;

interface Place {
  /** In the layout, which scrolling leaves alone. */
  top: number;
  scrollHeight: number;
}

const watched = new Map<HTMLElement, { place?: Place; unsettle(): void }>();
const observer = new MutationObserver(noticeMoves);

function noticeMoves(): void {
  for (const [element, entry] of watched) {
    const { scrollTop, scrollHeight, clientHeight } = scrollerOf(element);
    let top = 0;
    for (let at: Element | null = element; at instanceof HTMLElement; at = at.offsetParent) {
      top += at.offsetTop;
    }
    // At the end of a list, removing what lies below pulls everything down.
    const atEnd = scrollTop + clientHeight >= scrollHeight - 1;
    const { place } = entry;
    const pulled = place && atEnd && place.scrollHeight > scrollHeight;
    if (place && (pulled || place.top !== top)) entry.unsettle();
    entry.place = { top, scrollHeight };
  }
}

export function scrollerOf(element: HTMLElement): Element {
  return element.closest('.scroller') ?? document.documentElement;
}

/** For a card that has come under the keyboard without moving. */
export function unsettle(element: HTMLElement): void {
  watched.get(element)?.unsettle();
}

/**
 * Whether the person has had time to see the element where it is, and with this content.
 * `steady` is for drawing; handlers call `isSteady`, which does not wait for the next render.
 */
export function useSteady(
  ref: RefObject<HTMLElement | null>,
  content: unknown,
): { steady: boolean; isSteady(): boolean } {
  const [steady, setSteady] = useState(false);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const seen = useRef(content);

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    function restart(): void {
      clearTimeout(timer.current);
      setSteady(false);
      timer.current = setTimeout(() => {
        timer.current = undefined;
        setSteady(true);
      }, STEADY_MS);
    }
    watched.set(element, { unsettle: restart });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    requestAnimationFrame(() => watched.get(element)?.place ?? noticeMoves());
    restart();
    return () => {
      watched.delete(element);
      if (watched.size === 0) observer.disconnect();
    };
  }, [ref]);

  useLayoutEffect(() => {
    if (ref.current && !sameJson(seen.current, content)) unsettle(ref.current);
    seen.current = content;
  });

  return { steady, isSteady: () => timer.current === undefined };
}
