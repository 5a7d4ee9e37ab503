import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { VisibleText } from '../content/visible-text';

const SHOWN_MS = 8_000;
const status = signal<{ text: string; lasting: boolean }>();
let timer: ReturnType<typeof setTimeout> | undefined;

/** Says how something ended, after what it concerns has left the page. */
export function report(text: string, lasting = false): void {
  clearTimeout(timer);
  status.value = { text, lasting };
  if (lasting) return;
  timer = setTimeout(() => {
    status.value = undefined;
  }, SHOWN_MS);
}

export function StatusLine(): JSX.Element {
  return (
    <p role="status" class={status.value?.lasting ? 'status-line lasting' : 'status-line'}>
      <VisibleText text={status.value?.text ?? ''} />
    </p>
  );
}
