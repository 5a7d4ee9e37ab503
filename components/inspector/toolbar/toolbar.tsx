import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { Tabs } from '../../ui/tabs';
import type { InspectorStore } from '../state/inspector-store';
import { VIEW_LABELS, type View } from '../state/navigation';
import { FileControls } from './file-controls';
import { SessionSelect } from './session-select';

export function Toolbar({ store }: { store: InspectorStore }): JSX.Element {
  const problems = useComputed(() =>
    store.problems.value.reduce((sum, { indexes }) => sum + indexes.length, 0),
  ).value;
  const waiting = store.waiting.value.length;
  const tabs = Object.entries(VIEW_LABELS).map(([id, label]) => ({
    id: id as View,
    label,
    count: id === 'problems' ? problems : undefined,
  }));
  return (
    <div class="bar">
      <SessionSelect store={store} />
      <Tabs
        label="Views"
        tabs={tabs}
        selected={store.navigation.view.value}
        onSelect={(view) => {
          store.navigation.view.value = view;
        }}
      />
      {waiting > 0 && (
        <button
          type="button"
          class="primary"
          onClick={() => {
            store.navigation.opened.value = 'waiting';
          }}
        >
          {waiting} waiting
        </button>
      )}
      <FileControls store={store} />
    </div>
  );
}
