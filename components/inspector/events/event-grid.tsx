// biome-ignore-all lint/a11y/useSemanticElements: a virtual list cannot be laid out as a table
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { InspectorStore } from '../state/inspector-store';
import { dividersOf } from './dividers';
import { EventRow } from './event-row';
import { ROW_PIXELS, rowPlaces } from './row-places';
import { useRowScroll } from './use-row-scroll';

export function EventGrid({ store }: { store: InspectorStore }): JSX.Element {
  const { inspection, navigation, filter } = store;
  const { table, rows } = inspection;
  const grid = useRef<HTMLDivElement>(null);
  const dividers = dividersOf(table);
  const divided = [...dividers.keys()].flatMap((index) => {
    const row = rows.rowOf(index);
    return row >= 0 && rows.first(row) === index ? row : [];
  });
  const places = rowPlaces(divided.sort((a, b) => a - b));
  const { top, height, scrollHeight, onScroll } = useRowScroll(grid, rows, places, navigation);
  const opened = navigation.opened.value;
  const selected = typeof opened === 'number' ? rows.rowOf(opened) : -1;
  const mixesSessions = !store.chosenKey.value || filter.showsSubAgents.value;
  const withSessions = mixesSessions && table.firsts.size > 1;
  const first = places.rowAt(top);
  const last = Math.min(rows.length - 1, places.rowAt(top + height));
  const drawn = Array.from({ length: last + 1 - first }, (_, step) => first + step);
  const numbered = drawn
    .map((row) => rows.first(row))
    .some(
      (index) =>
        table.event(index).seq !== undefined && !table.session(index).decoder.replaysAgentRecord,
    );

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor(height / ROW_PIXELS);
    const inView = navigation.follows.value ? last : first;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Enter: 0 }[event.key];
    const stepped = step === undefined ? undefined : selected < 0 ? inView : selected + step;
    const row = { Home: 0, End: rows.length - 1 }[event.key] ?? stepped;
    if (event.key === 'Escape' && opened !== undefined) {
      navigation.opened.value = undefined;
      // Or the developer tools would open their drawer.
      event.stopPropagation();
    }
    if (row === undefined || rows.length === 0) return;
    event.preventDefault();
    store.reveal(rows.first(Math.max(0, Math.min(rows.length - 1, row))));
  }

  return (
    <div class={`events ${withSessions ? 'with-sessions' : ''}`}>
      <div class="cells heads" aria-hidden="true">
        <span class="seq">Seq</span>
        <span class="time">Time</span>
        <span class="since">After</span>
        {withSessions && <span class="session">Session</span>}
        <span class="type">Type</span>
        <span class="summary">Summary</span>
        <span class="size">Size</span>
      </div>
      {rows.length === 0 && <p class="empty">{whyEmpty(store)}</p>}
      <div
        ref={grid}
        class="grid"
        role="grid"
        aria-label="Events"
        aria-rowcount={rows.length}
        aria-busy={store.loading.value || inspection.isFiltering}
        aria-activedescendant={drawn.includes(selected) ? `row-${selected}` : undefined}
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${scrollHeight}px` }}>
          <div class="drawn-rows">
            {drawn.map((row) => (
              <EventRow
                key={row}
                store={store}
                row={row}
                top={places.topOf(row) - top}
                divider={dividers.get(rows.first(row))}
                selected={row === selected}
                withSession={withSessions}
                numbered={numbered}
              />
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}

function whyEmpty({ inspection, loading, choice, inbox }: InspectorStore): string {
  if (loading.value || inspection.isFiltering || inspection.failure) return '';
  if (inspection.table.length > 0) return 'No event matches the filter.';
  if (inbox.ready.value && inbox.connections.value.length === 0)
    return 'No server is connected. Add one in the extension’s settings, or import a capture.';
  return choice.value
    ? 'No events yet. They appear as they arrive, unless the log is turned off in Settings.'
    : 'No events yet. Start an agent, choose a session to fetch its history, or import a capture.';
}
