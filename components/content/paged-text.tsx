import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { Gap } from '../requests/gap';
import { clip, type StyledRange } from './ranges';
import { rowsIn } from './text-ends';
import { VisibleText } from './visible-text';
import './code.css';

/** As much text as a page lays out without a pause. */
export const PAGE_CHARACTERS = 100_000;

interface Props {
  text: string;
  /** How many characters show at first. */
  first?: number;
  ranges?: StyledRange[];
}

/** Shows a text of any length exactly, from its start, a page at a time. */
export function PagedText({ text, first = PAGE_CHARACTERS, ranges = [] }: Props): JSX.Element {
  const [limit, setLimit] = useState(first);
  const rest = text.slice(limit);
  return (
    <>
      <VisibleText code text={text.slice(0, limit)} ranges={clip(ranges, 0, limit)} />
      {rest && (
        <Gap rows={rowsIn(rest)} onOpen={() => setLimit(limit + PAGE_CHARACTERS)}>
          {count(rest.length, 'more character')} hidden. Show more
        </Gap>
      )}
    </>
  );
}
