import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { EventCategory } from '@/lib/model/decoder';
import { count } from '@/lib/model/text';
import { EventGrid } from './event-grid';
import { amount } from './format';
import type { Workbench } from './workbench';

const FAMILIES: EventCategory[] = [
  'run',
  'text',
  'reasoning',
  'tool',
  'request',
  'state',
  'custom',
];

export function EventsView({ bench }: { bench: Workbench }): JSX.Element {
  return (
    <>
      <FilterBar bench={bench} />
      <FilterFault bench={bench} />
      <EventGrid bench={bench} />
      <Tally bench={bench} />
    </>
  );
}

function FilterBar({ bench: { filter } }: { bench: Workbench }): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select')) return;
      event.preventDefault();
      box.current?.select();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <div class="bar">
      <input
        ref={box}
        type="search"
        aria-label="Filter events"
        aria-invalid={Boolean(filter.parsed.value.fault)}
        placeholder="Filter: text, /regex/, type:, -type:, tool:"
        spellcheck={false}
        value={filter.text.value}
        onInput={({ currentTarget }) => {
          filter.text.value = currentTarget.value;
        }}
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
      <label>
        <input
          type="checkbox"
          checked={filter.folds.value}
          onChange={({ currentTarget }) => {
            filter.folds.value = currentTarget.checked;
          }}
        />
        Fold deltas
      </label>
    </div>
  );
}

function FilterFault({ bench }: { bench: Workbench }): JSX.Element | null {
  const fault = bench.filter.parsed.value.fault ?? bench.inspection.failure;
  if (!fault) return null;
  return (
    <p class="notice danger" role="alert">
      {fault}
    </p>
  );
}

function Tally({ bench }: { bench: Workbench }): JSX.Element {
  const { table, rows, isFiltering } = bench.inspection;
  const evicted = [...table.firsts.keys()].reduce((sum, source) => sum + source.evicted, 0);
  const paused = bench.paused.value;
  const facts = (): (string | false)[] => [
    `${rows.events === table.length ? '' : `${amount(rows.events)} of `}${count(table.length, 'event')}`,
    rows.length < rows.events && count(rows.length, 'row'),
    evicted > 0 && `${amount(evicted)} evicted`,
    isFiltering && 'filtering…',
    paused && 'paused, still recording',
  ];
  return (
    <div class="bar tally">
      <span class="muted">
        {bench.loading.value ? 'Loading…' : facts().filter(Boolean).join(' · ')}
      </span>
      {!bench.imported.value && (
        <>
          {!bench.follows.value && (
            <button
              type="button"
              class="quiet"
              onClick={() => {
                bench.follows.value = true;
              }}
            >
              Follow the latest
            </button>
          )}
          <button type="button" class="quiet" onClick={() => bench.setPaused(!paused)}>
            {paused ? 'Resume' : 'Pause'}
          </button>
        </>
      )}
    </div>
  );
}
