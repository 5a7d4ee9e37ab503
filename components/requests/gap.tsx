import type { ComponentChildren, JSX } from 'preact';

interface Props {
  /** What it hides changes nothing, so it need not look like a warning. */
  harmless?: boolean;
  onOpen(): void;
  children: ComponentChildren;
}

/** Stands where text is left out. */
export function Gap({ harmless, onOpen, children }: Props): JSX.Element {
  function open(event: MouseEvent): void {
    // The button is about to go, and would take the focus with it.
    (event.currentTarget as HTMLElement).parentElement
      ?.closest<HTMLElement>('[tabindex]')
      ?.focus({ preventScroll: true });
    onOpen();
  }

  return (
    <button type="button" class={harmless ? 'gap harmless' : 'gap'} onClick={open}>
      {children}
    </button>
  );
}
