import type { JSX } from 'preact';
import type { WaitingRequest } from '@/lib/model/inbox';
import { oneLine } from '@/lib/model/text';
import { lazy } from '../ui/lazy';
import { EventDetails } from './event-details';
import { gistOf } from './event-row';
import type { Workbench } from './workbench';

const RequestCard = lazy<{ waiting: WaitingRequest }>(
  async () => (await import('../requests/request-card')).RequestCard,
);

/** One event in full, or the requests that wait. */
export function SidePane({ bench }: { bench: Workbench }): JSX.Element | null {
  const opened = bench.opened.value;
  const isEvent = typeof opened === 'number';
  if (opened === undefined || (isEvent && bench.view.value !== 'events')) return null;
  const gist = isEvent ? gistOf(bench.inspection, opened) : undefined;
  const cards = gist ? [bench.waitingFor(gist.item) ?? []].flat() : bench.waiting.value;

  function close(): void {
    bench.opened.value = undefined;
    const home =
      bench.view.value === 'events' ? '[role="grid"]' : '[role="tab"][aria-selected="true"]';
    document.querySelector<HTMLElement>(home)?.focus();
  }

  return (
    <section
      class="side"
      aria-label={gist ? 'Event details' : 'Waiting requests'}
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.isComposing || event.defaultPrevented) return;
        event.stopPropagation();
        close();
      }}
    >
      <div class="bar">
        <h2>{gist ? oneLine(gist.type) : 'Waiting for you'}</h2>
        <button type="button" class="quiet" onClick={close}>
          Close
        </button>
      </div>
      <div class="stack scroller">
        {cards.map((waiting) => (
          <RequestCard key={waiting.key} waiting={waiting} />
        ))}
        {!gist && cards.length === 0 && <p class="muted">Nothing waits any more.</p>}
        {isEvent && <EventDetails key={opened} bench={bench} index={opened} />}
      </div>
    </section>
  );
}
