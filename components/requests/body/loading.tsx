import type { JSX } from 'preact';
import { WhenVisible } from '../../ui/when-visible';

/** Stands for content that is on its way. No yes gets past it. */
export function Loading({ onVisible = () => {} }: { onVisible?(): void }): JSX.Element {
  return (
    <div data-loading>
      <WhenVisible onVisible={onVisible}>Loading…</WhenVisible>
    </div>
  );
}
