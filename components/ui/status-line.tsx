import { type ReadonlySignal, signal } from '@preact/signals';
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

/** `urgent` goes before any report, so that news of an earlier answer cannot hide it. */
export function StatusLine({
  urgent,
}: {
  urgent?: ReadonlySignal<string | undefined>;
}): JSX.Element {
  const { text = '', lasting } = status.value ?? {};
  const tone = urgent?.value ? 'urgent' : lasting ? 'lasting' : '';
  return (
    <p role="status" class={`status-line ${tone}`}>
      <VisibleText text={urgent?.value ?? text} />
    </p>
  );
}
