import type { JSX } from 'preact';
import { oneLine } from '@/lib/model/text';
import { EventDetails } from './events/event-details';
import type { InspectorStore } from './state/inspector-store';
import { WaitingCard } from './waiting-card';

/** One event in full, or the requests that wait. */
export function SidePane({ store }: { store: InspectorStore }): JSX.Element | null {
  const opened = store.navigation.opened.value;
  const isEvent = typeof opened === 'number';
  if (opened === undefined || (isEvent && store.navigation.view.value !== 'events')) return null;
  const type = isEvent ? store.inspection.describe(opened).type : undefined;
  const item = isEvent ? store.inspection.index.itemAt(opened) : undefined;
  const cards = isEvent ? [store.live.waitingFor(item) ?? []].flat() : store.waiting.value;

  function close(): void {
    store.navigation.opened.value = undefined;
    const home =
      store.navigation.view.value === 'events'
        ? '[role="grid"]'
        : '[role="tab"][aria-selected="true"]';
    document.querySelector<HTMLElement>(home)?.focus();
  }

  return (
    <section
      class="side"
      tabIndex={-1}
      aria-label={isEvent ? 'Event details' : 'Waiting requests'}
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.isComposing || event.defaultPrevented) return;
        event.stopPropagation();
        close();
      }}
    >
      <div class="bar">
        <h2>{oneLine(type ?? 'Waiting for you')}</h2>
        <button type="button" class="quiet" onClick={close}>
          Close
        </button>
      </div>
      <div class="stack scroller">
        {cards.map((waiting) => (
          <WaitingCard key={waiting.key} waiting={waiting} />
        ))}
        {!isEvent && cards.length === 0 && <p class="muted">Nothing waits any more.</p>}
        {isEvent && <EventDetails key={opened} store={store} index={opened} />}
      </div>
    </section>
  );
}
