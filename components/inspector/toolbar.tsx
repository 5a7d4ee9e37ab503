import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { exportEvents } from '@/lib/inspector/export';
import { download } from '../ui/download';
import { FileButton } from '../ui/file-button';
import { Tabs } from '../ui/tabs';
import { sessionChoices } from './session-choices';
import type { View, Workbench } from './workbench';

export const VIEW_LABELS: Record<View, string> = {
  events: 'Events',
  transcript: 'Transcript',
  timeline: 'Timeline',
  problems: 'Problems',
};

export function Toolbar({ bench }: { bench: Workbench }): JSX.Element {
  const problems = useComputed(() =>
    bench.problems.value.reduce((sum, { indexes }) => sum + indexes.length, 0),
  ).value;
  const waiting = bench.waiting.value.length;
  const tabs = Object.entries(VIEW_LABELS).map(([id, label]) => ({
    id: id as View,
    label,
    count: id === 'problems' ? problems : undefined,
  }));
  return (
    <div class="bar">
      <SessionSelect bench={bench} />
      <Tabs
        label="Views"
        tabs={tabs}
        selected={bench.view.value}
        onSelect={(view) => {
          bench.view.value = view;
        }}
      />
      {waiting > 0 && (
        <button
          type="button"
          class="primary"
          onClick={() => {
            bench.opened.value = 'waiting';
          }}
        >
          {waiting} waiting
        </button>
      )}
      <FileControls bench={bench} />
    </div>
  );
}

function SessionSelect({ bench }: { bench: Workbench }): JSX.Element {
  const { inbox, logged, imports, choice } = bench;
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
      onChange={({ currentTarget }) => bench.choose(currentTarget.value)}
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

function FileControls({ bench }: { bench: Workbench }): JSX.Element {
  const [redacted, setRedacted] = useState(false);
  const isReady = useComputed(() => !bench.loading.value && bench.inspection.table.length > 0);

  async function save(): Promise<void> {
    const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
    const pieces = await exportEvents(bench.inspection.table, redacted);
    download(`events-${stamp}${redacted ? '-redacted' : ''}.jsonl`, pieces, 'application/jsonl');
  }

  return (
    <div class="files">
      <FileButton quiet label="Import" onFile={(file) => bench.importFile(file)} />
      <button type="button" class="quiet" disabled={!isReady.value} onClick={save}>
        Export
      </button>
      <label title="Export with only the shape, ids, numbers and times of each event">
        <input type="checkbox" checked={redacted} onChange={() => setRedacted(!redacted)} />
        Redact text
      </label>
    </div>
  );
}
