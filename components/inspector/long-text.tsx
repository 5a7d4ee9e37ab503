import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';

const FIRST_CHARACTERS = 2_000;
const FIRST_LINES = 30;
const MORE_CHARACTERS = 50_000;

/** Lays out only as much as is asked for: one text can be a megabyte. */
export function LongText({ text, code }: { text: string; code?: boolean }): JSX.Element {
  const [more, setMore] = useState(0);
  const head = text.slice(0, FIRST_CHARACTERS + more);
  const shown = more > 0 ? head : head.split('\n', FIRST_LINES).join('\n');
  return (
    <span class={code ? 'code mono' : 'prose'}>
      <VisibleText text={shown} />
      {shown.length < text.length && (
        <button type="button" class="quiet small" onClick={() => setMore(more + MORE_CHARACTERS)}>
          Show more ({count(text.length - shown.length, 'character')} left)
        </button>
      )}
    </span>
  );
}
