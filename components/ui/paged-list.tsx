import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { wholeNumber } from '@/lib/model/text';
import { WhenVisible } from './when-visible';

const PAGE = 40;

interface Props<Item> {
  label: string;
  items: Item[];
  /** Said in place of an empty list. */
  empty: string;
  /** At least this many rows are drawn. */
  minCount?: number;
  renderItem(item: Item): JSX.Element;
}

/** Draws more rows as its end comes into view. Unlike a virtual list's, they keep focus and state. */
export function PagedList<Item>(props: Props<Item>): JSX.Element {
  const { label, items, empty, minCount = 0, renderItem } = props;
  const [paged, setPaged] = useState(PAGE);
  const limit = Math.max(paged, minCount);
  const left = items.length - limit;

  if (items.length === 0) return <p class="list-note muted">{empty}</p>;
  return (
    <>
      <ul class="plain-list box ruled" aria-label={label}>
        {items.slice(0, limit).map(renderItem)}
      </ul>
      {left > 0 && (
        <WhenVisible key={limit} onVisible={() => setPaged(limit + PAGE)}>
          {wholeNumber(left)} more
        </WhenVisible>
      )}
    </>
  );
}
