import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { longTitleOf } from '@/lib/inspector/analysis/item-title';
import type { EventCategory } from '@/lib/model/decoder';
import { clockTime } from '../format';
import { SearchBox } from '../search-box';
import type { InspectorStore } from '../state/inspector-store';

const FAMILIES: EventCategory[] = [
  'run',
  'text',
  'reasoning',
  'tool',
  'request',
  'state',
  'custom',
];

export function FilterBar({ store }: { store: InspectorStore }): JSX.Element {
  const { filter, hasSubAgents } = store;
  const [range, item] = [filter.range.value, filter.item.value];
  return (
    <div class="bar">
      <SearchBox
        label="Filter events"
        placeholder="Filter: text, /regex/, type:, tool:"
        text={filter.text}
        isInvalid={Boolean(filter.parsed.value.error)}
      />
      <fieldset class="families" aria-label="Families">
        {FAMILIES.map((family) => (
          <button
            key={family}
            type="button"
            data-family={family}
            aria-pressed={filter.families.value.includes(family)}
            onClick={() => filter.toggle(family)}
          >
            {family}
          </button>
        ))}
      </fieldset>
      <Switch label="Fold deltas" isOn={filter.folds} />
      <Switch label="Heartbeats" isOn={filter.showsHeartbeats} />
      {hasSubAgents.value && <Switch label="Sub-agents" isOn={filter.showsSubAgents} />}
      {item && <Chip text={`Only ${longTitleOf(item)}`} setting={filter.item} />}
      {range && !item && (
        <Chip
          text={`From ${clockTime(range.from)} to ${clockTime(range.to)}`}
          setting={filter.range}
        />
      )}
    </div>
  );
}

function Switch({ label, isOn }: { label: string; isOn: Signal<boolean> }): JSX.Element {
  return (
    <label>
      <input
        type="checkbox"
        checked={isOn.value}
        onChange={({ currentTarget }) => {
          isOn.value = currentTarget.checked;
        }}
      />
      {label}
    </label>
  );
}

/** A filter that was set on the timeline. */
function Chip({ text, setting }: { text: string; setting: Signal<unknown> }): JSX.Element {
  return (
    <button
      type="button"
      class="filter-chip"
      aria-label={`Remove filter: ${text}`}
      onClick={() => {
        setting.value = undefined;
      }}
    >
      <span>{text}</span> ✕
    </button>
  );
}
