import type { ComponentChildren, JSX } from 'preact';
import type { InspectorStore } from './state/inspector-store';

interface Props {
  store: InspectorStore;
  children: ComponentChildren;
}

/** Holds a view back until nearly all events are decoded, since half of one would mislead. */
export function WhenIndexed({ store, children }: Props): JSX.Element {
  const { index, table } = store.inspection;
  if (store.loading.value) return <p class="empty">Reading the events…</p>;
  if (!index.isFarBehind) return <>{children}</>;
  return (
    <p class="empty">Reading the events… {Math.floor((100 * index.length) / table.length)}%</p>
  );
}
