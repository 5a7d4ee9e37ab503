import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  closeLabel?: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. Closing it gives the focus back. */
export function Dialog({ title, closeLabel = 'Close', onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.key !== 'Escape') return;
    // Left alone, Escape would close the whole popup.
    event.preventDefault();
    dialog.current?.close();
  }

  return (
    <dialog
      ref={dialog}
      class="scroller"
      aria-label={title}
      onClose={onClose}
      onKeyDown={onKeyDown}
    >
      <div class="stack">
        <div class="row spread">
          <h2>{title}</h2>
          <button type="button" class="quiet" onClick={() => dialog.current?.close()}>
            {closeLabel}
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}
