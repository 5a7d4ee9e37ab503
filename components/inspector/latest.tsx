import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { amount } from './format';

const PAGE = 100;
const NEAR_PIXELS = 8;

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
  const lastPage = Math.max(0, entries.length - PAGE);
  const from = Math.min(pinned ?? lastPage, lastPage);
  const later = lastPage - from;

  useLayoutEffect(() => {
    const side = landing.current ?? (pinned === undefined && 'bottom');
    landing.current = undefined;
    if (side) scroller.current?.scrollTo(0, side === 'top' ? 0 : scroller.current.scrollHeight);
  });

  function turnTo(start: number | undefined, side: 'top' | 'bottom'): void {
    landing.current = side;
    setPinned(start);
  }

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { scrollTop, scrollHeight, clientHeight } = currentTarget;
    const atEnd = later === 0 && scrollHeight - scrollTop - clientHeight < NEAR_PIXELS;
    setPinned(atEnd ? undefined : from);
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={scroller} class="stack scroller" tabIndex={0} onScroll={onScroll}>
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
  );
}
