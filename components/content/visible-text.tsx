import type { ComponentChildren, JSX } from 'preact';
import { RIGHT_TO_LEFT, splitHidden } from '@/lib/model/hidden-characters';

/** Left to the browser, `mv A B` with Hebrew names would read as `mv B A`. */
function inLogicalOrder(text: string): ComponentChildren {
  return text
    .split(RIGHT_TO_LEFT)
    .map((part, index) => (index % 2 ? <bdi key={index}>{part}</bdi> : part));
}

/** A server's text, with each character that would not be seen shown as its code point. */
export function VisibleText({ text, code }: { text: string; code?: boolean }): JSX.Element {
  return (
    <>
      {splitHidden(text).map((part) => {
        if (typeof part !== 'string') return <bdi class="code-point">{part.codePoint}</bdi>;
        return code ? inLogicalOrder(part) : part;
      })}
    </>
  );
}
