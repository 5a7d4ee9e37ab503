import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { timelineOf } from '@/lib/inspector/analysis/timeline';
import { now } from '../../ui/clock';
import type { InspectorStore } from '../state/inspector-store';
import { WhenIndexed } from '../when-indexed';
import { LaneRows } from './lane-rows';
import { Overview } from './overview';
import { Totals } from './totals';
import { Viewport } from './viewport';
import './timeline.css';

export function TimelineView({ store }: { store: InspectorStore }): JSX.Element {
  return (
    <WhenIndexed store={store}>
      <Timeline store={store} />
    </WhenIndexed>
  );
}

function Timeline({ store }: { store: InspectorStore }): JSX.Element {
  const { lanes, bounds } = useComputed(() => {
    const time = Date.now();
    return timelineOf(store.inspection.index, {
      // Reading the clock here makes the timeline grow only while something is under way.
      nowFor: (item) => (store.isUnderWay(item) ? Math.max(now.value, time) : undefined),
      askedAt: (item) => store.live.waitingFor(item)?.since,
    });
  }).value;
  if (lanes.length === 0) return <p class="empty">No turns, calls or requests.</p>;
  const viewport = bounds && new Viewport(store.filter.range, bounds);
  return (
    <section class="timeline" aria-label="Timeline" onKeyDown={viewport?.onKeyDown}>
      {viewport ? (
        <>
          <div class="bar">
            <Totals
              lanes={lanes}
              range={viewport.range}
              usage={viewport.isZoomed ? undefined : store.inspection.index.usage}
            />
            <Controls store={store} viewport={viewport} />
          </div>
          <Overview lanes={lanes} viewport={viewport} />
        </>
      ) : (
        <p class="notice">The server gave no times for these events, so they have no bars.</p>
      )}
      <LaneRows store={store} lanes={lanes} viewport={viewport} />
    </section>
  );
}

function Controls({ store, viewport }: { store: InspectorStore; viewport: Viewport }): JSX.Element {
  const { isZoomed, zoomIn, zoomOut, showAll } = viewport;
  function listEvents(): void {
    store.filter.item.value = undefined;
    store.navigation.view.value = 'events';
  }
  const buttons: [label: string, keys: string | undefined, onClick: () => void][] = [
    ['Zoom in', '+', zoomIn],
    ['Zoom out', '-', zoomOut],
    ['Show all', '0', showAll],
    ['List events', undefined, listEvents],
  ];
  return (
    <div class="timeline-controls">
      {buttons.map(([label, keys, onClick]) => (
        <button
          key={label}
          type="button"
          class="quiet"
          title={keys && `Key: ${keys}`}
          // Not `disabled`, which would take the focus, and the keys with it.
          aria-disabled={!isZoomed && (onClick === zoomOut || onClick === showAll)}
          onClick={onClick}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
