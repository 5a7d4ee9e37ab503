import type { ComponentChildren, JSX } from 'preact';
import './lists.css';

interface Props {
  open: boolean;
  onToggle(): void;
  /** A `bdi` with the name, and any tags. */
  children: ComponentChildren;
}

/** The first line of a row, which unfolds it. */
export function RowTitle({ open, onToggle, children }: Props): JSX.Element {
  return (
    <button type="button" class="row-title" aria-expanded={open} onClick={onToggle}>
      {children}
    </button>
  );
}
