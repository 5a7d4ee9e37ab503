import type { ComponentChildren, JSX } from 'preact';

interface Props {
  /** What it hides changes nothing, so it need not look like a warning. */
  harmless?: boolean;
  onOpen(): void;
  children: ComponentChildren;
}

/** Stands where text is left out. */
export function Gap({ harmless, onOpen, children }: Props): JSX.Element {
  return (
    <button type="button" class={harmless ? 'gap harmless' : 'gap'} onClick={onOpen}>
      {children}
    </button>
  );
}
