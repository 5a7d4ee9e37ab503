import { signal } from '@preact/signals';
import type { ComponentChildren, FunctionComponent } from 'preact';

/** A component whose code loads when it is first shown, to keep it off the way to the first card. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  fallback: ComponentChildren = null,
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props>>();
  let requested = false;
  return (props) => {
    if (!requested) {
      requested = true;
      void load().then((component) => {
        loaded.value = component;
      });
    }
    return loaded.value ? <loaded.value {...props} /> : fallback;
  };
}
