import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const PAGE = 40;

interface Props<Item> {
  label: string;
  items: Item[];
  /** Said in place of an empty list. */
  empty: string;
  renderItem(item: Item): JSX.Element;
}

/** Draws more rows as its end comes into view. Unlike a virtual list's, they keep focus and state. */
export function PagedList<Item>({ label, items, empty, renderItem }: Props<Item>): JSX.Element {
  const [limit, setLimit] = useState(PAGE);
  const end = useRef<HTMLParagraphElement>(null);
  const left = items.length - limit;

  useEffect(() => {
    if (left <= 0 || !end.current) return;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) setLimit(limit + PAGE);
    });
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [limit, left]);

  if (items.length === 0) return <p class="list-note muted">{empty}</p>;
  return (
    <>
      <ul class="plain-list box ruled" aria-label={label}>
        {items.slice(0, limit).map(renderItem)}
      </ul>
      {left > 0 && (
        <p ref={end} class="list-note muted">
          {left.toLocaleString('en')} more
        </p>
      )}
    </>
  );
}
