import type { ComponentChildren, JSX } from 'preact';

interface Props {
  /** What it hides changes nothing, so it is no warning, and a yes does not wait for it. */
  harmless?: boolean;
  /** About how many rows it hides. */
  rows?: number;
  onOpen(): void;
  children: ComponentChildren;
}

/** Stands where text is left out. The answer guard opens it before it lets a yes through. */
export function Gap({ harmless, rows, onOpen, children }: Props): JSX.Element {
  return (
    <button
      type="button"
      class={harmless ? 'gap harmless' : 'gap'}
      data-rows={rows}
      onClick={onOpen}
    >
      {children}
    </button>
  );
}
