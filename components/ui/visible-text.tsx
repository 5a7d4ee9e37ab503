import type { JSX } from 'preact';
import { splitHidden } from '@/lib/model/hidden-characters';

/** A server's text, with each character that would not be seen shown as its code point. */
export function VisibleText({ text }: { text: string }): JSX.Element {
  return (
    <>
      {splitHidden(text).map((part) =>
        typeof part === 'string' ? part : <bdi class="code-point">{part.codePoint}</bdi>,
      )}
    </>
  );
}
