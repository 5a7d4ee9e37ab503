import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { watchSaveFailures } from '@/lib/storage/save-failures';

const unsaved = signal('');
watchSaveFailures((what) => {
  unsaved.value = what.join(' or ');
});

/** Says what cannot be stored, for as long as that lasts. */
export function SaveNotice(): JSX.Element | null {
  if (!unsaved.value) return null;
  return (
    <p class="notice danger save-notice" role="alert">
      <b>Cannot save {unsaved.value}.</b> The disk may be full. What you type is kept while this
      page stays open, and saved once there is room.
    </p>
  );
}
