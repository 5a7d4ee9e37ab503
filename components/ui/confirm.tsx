import type { ComponentChildren, JSX } from 'preact';
import { Dialog } from './dialog';

interface Props {
  title: string;
  action: string;
  onConfirm(): void;
  onClose(): void;
  children: ComponentChildren;
}

/** Asks before something that cannot be undone. The focus starts on the way out. */
export function Confirm({ title, action, onConfirm, onClose, children }: Props): JSX.Element {
  function confirm(event: MouseEvent): void {
    if (event.detail > 1) return;
    (event.currentTarget as HTMLElement).closest('dialog')?.close();
    onConfirm();
  }

  return (
    <Dialog title={title} closeLabel="Cancel" onClose={onClose}>
      <p>{children}</p>
      <div>
        <button type="button" class="danger" onClick={confirm}>
          {action}
        </button>
      </div>
    </Dialog>
  );
}
