import { type ReadonlySignal, signal } from '@preact/signals';
import { type StoredSettings, watchSettings } from '@/lib/storage/settings';

const current = signal<StoredSettings>();
watchSettings((stored) => {
  current.value = stored;
});

/** The stored settings, for pages. Undefined until first read. */
export const liveSettings: ReadonlySignal<StoredSettings | undefined> = current;
