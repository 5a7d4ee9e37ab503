import type { JSX } from 'preact';
import { count, wholeNumber } from '@/lib/model/text';
import type { InspectorStore } from '../state/inspector-store';
import { EventGrid } from './event-grid';
import { FilterBar } from './filter-bar';
import './events.css';

export function EventsView({ store }: { store: InspectorStore }): JSX.Element {
  return (
    <>
      <FilterBar store={store} />
      <FilterError store={store} />
      <EventGrid store={store} />
      <StatusBar store={store} />
    </>
  );
}

function FilterError({ store }: { store: InspectorStore }): JSX.Element | null {
  const error = store.filter.parsed.value.error ?? store.inspection.failure;
  if (!error) return null;
  return (
    <p class="notice danger" role="alert">
      {error}
    </p>
  );
}

function StatusBar({ store }: { store: InspectorStore }): JSX.Element {
  const { table, rows, index } = store.inspection;
  const { follows } = store.navigation;
  const evicted = table.sessions.reduce((sum, session) => sum + session.evicted, 0);
  const paused = store.paused.value;
  const hidden = store.filter.showsHeartbeats.value ? 0 : index.heartbeats;
  const facts = [
    `${rows.events === table.length ? '' : `${wholeNumber(rows.events)} of `}${count(table.length, 'event')}`,
    rows.length < rows.events && count(rows.length, 'row'),
    hidden > 0 && `${count(hidden, 'heartbeat')} hidden`,
    store.hasSubAgents.value && !store.filter.showsSubAgents.value && 'sub-agents hidden',
    evicted > 0 && `${wholeNumber(evicted)} evicted`,
    index.isFarBehind && `decoding, ${Math.floor((100 * index.length) / table.length)}%`,
  ];
  return (
    <div class="bar status-bar">
      <span class="muted">
        {store.loading.value ? 'Loading…' : facts.filter(Boolean).join(' · ')}
      </span>
      {!store.imported.value && (
        <>
          {!follows.value && (
            <button
              type="button"
              class="quiet"
              onClick={() => {
                follows.value = true;
              }}
            >
              Follow the latest
            </button>
          )}
          <button type="button" class="quiet" onClick={() => store.setPaused(!paused)}>
            {paused ? 'Resume' : 'Pause'}
          </button>
        </>
      )}
    </div>
  );
}
