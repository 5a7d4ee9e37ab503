import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import type { InspectorStore } from '../state/inspector-store';
import { sessionChoices } from '../state/session-choices';

export function SessionSelect({ store }: { store: InspectorStore }): JSX.Element {
  const { inbox, logged, imports, choice } = store;
  // As text, so that a log that only grows does not draw hundreds of options again.
  const listed = useComputed(() =>
    JSON.stringify(
      sessionChoices(
        inbox.connections.value,
        inbox.sessions.value ?? [],
        logged.value,
        imports.value,
      ),
    ),
  );
  const groups: ReturnType<typeof sessionChoices> = JSON.parse(listed.value);
  const isListed = groups.some(({ choices }) =>
    choices.some(({ value }) => value === choice.value),
  );
  return (
    <select
      aria-label="Session"
      value={choice.value}
      onChange={({ currentTarget }) => store.choose(currentTarget.value)}
    >
      <option value="">All sessions</option>
      {choice.value && !isListed && <option value={choice.value}>Unknown session</option>}
      {groups.map(({ label, choices }) => (
        <optgroup key={choices[0]?.value} label={label}>
          {choices.map(({ value, label: title }) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}
