import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { amount } from './format';

const PAGE = 100;
const NEAR_PIXELS = 2;

interface Props<Entry> {
  entries: Entry[];
  empty: string;
  draw(entry: Entry, position: number): ComponentChildren;
}

/** A page of a long list whose entries differ in height. It shows the last, and follows new ones. */
export function Latest<Entry>({ entries, empty, draw }: Props<Entry>): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  /** Where the page begins, once the person has left the end. */
  const [pinned, setPinned] = useState<number>();
  const landing = useRef<'top' | 'bottom'>(undefined);
  const scrolledTo = useRef(0);
  const lastPage = Math.max(0, entries.length - PAGE);
  const from = Math.min(pinned ?? lastPage, lastPage);
  const later = lastPage - from;

  function scrollTo(side: 'top' | 'bottom'): void {
    const box = scroller.current;
    box?.scrollTo(0, side === 'top' ? 0 : box.scrollHeight);
    scrolledTo.current = box?.scrollTop ?? 0;
  }

  useLayoutEffect(() => {
    const content = scroller.current?.firstElementChild;
    if (landing.current) scrollTo(landing.current);
    landing.current = undefined;
    if (pinned !== undefined || !content) return undefined;
    // Entries also grow by themselves, as when a diff has loaded.
    const observer = new ResizeObserver(() => scrollTo('bottom'));
    observer.observe(content);
    return () => observer.disconnect();
  }, [pinned]);

  function turnTo(start: number | undefined, side: 'top' | 'bottom'): void {
    landing.current = side;
    setPinned(start);
  }

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { scrollTop, scrollHeight, clientHeight } = currentTarget;
    const atEnd = later === 0 && scrollHeight - scrollTop - clientHeight < NEAR_PIXELS;
    if (scrollTop > scrolledTo.current && atEnd) setPinned(undefined);
    if (scrollTop < scrolledTo.current && !atEnd) setPinned(from);
    scrolledTo.current = scrollTop;
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={scroller} class="scroller" tabIndex={0} onScroll={onScroll}>
      <div class="stack">
        {entries.length === 0 && <p class="empty">{empty}</p>}
        {from > 0 && (
          <div class="row">
            <button type="button" onClick={() => turnTo(Math.max(0, from - PAGE), 'bottom')}>
              Earlier ({amount(from)})
            </button>
            <button type="button" onClick={() => turnTo(0, 'top')}>
              First
            </button>
          </div>
        )}
        {entries.slice(from, from + PAGE).map((entry, offset) => draw(entry, from + offset))}
        {later > 0 && (
          <div class="row">
            <button type="button" onClick={() => turnTo(from + PAGE, 'top')}>
              Later ({amount(later)})
            </button>
            <button type="button" onClick={() => turnTo(undefined, 'bottom')}>
              Latest
            </button>
          </div>
        )}
      </div>
    </div>
  );
}
