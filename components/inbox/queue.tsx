import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import type { WaitingRequest } from '@/lib/model/inbox';
import { count } from '@/lib/model/text';
import { RequestCard } from '../requests/request-card';
import { answeredHere } from '../requests/send-answer';
import { UnsentText } from '../requests/unsent-text';
import { lazy } from '../ui/lazy';
import { isBatchable } from './batchable';
import { EmptyInbox } from './empty-inbox';
import { holdPlaces, type Slot } from './slots';
import { useQueueFocus } from './use-queue-focus';

const BatchReview = lazy(async () => (await import('./batch-review')).BatchReview);
const Offers = lazy(async () => (await import('../settings/offers')).Offers);

/** Enough to fill the popup. The rest are drawn after the first paint. */
const FIRST_CARDS = 3;

export function Queue({ inbox, whole }: { inbox: InboxClient; whole: boolean }): JSX.Element {
  const waiting = inbox.waiting.value;
  const list = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState(false);
  const [selected, setSelected] = useState<string[]>([]);
  const [batch, setBatch] = useState<WaitingRequest[]>();

  // The person's own answer may close its gap: they expect the next card to come up.
  const shown = useRef<Slot[]>([]);
  const held = pointed ? holdPlaces(shown.current, waiting) : undefined;
  const holds =
    held?.every((slot) => slot.waiting || !answeredHere.has(slot.key)) && waiting.length > 0;
  shown.current = held && holds ? held : holdPlaces([], waiting);

  const batchable = waiting.filter(({ request }) => isBatchable(request));
  const chosen = batchable.filter(({ key }) => selected.includes(key));
  const review = (): void => setBatch(chosen.length > 0 ? chosen : batchable);
  const toggle = (key: string): void =>
    setSelected(
      selected.includes(key) ? selected.filter((other) => other !== key) : [...selected, key],
    );
  useQueueFocus(
    list,
    whole ? inbox.reveal.value : undefined,
    batchable.length > 0 ? review : undefined,
  );

  return (
    <div
      ref={list}
      class="queue stack"
      onPointerMove={() => setPointed(true)}
      onPointerLeave={() => setPointed(false)}
    >
      <UnsentText waiting={waiting} />
      {shown.current.slice(0, whole ? undefined : FIRST_CARDS).map(({ key, waiting }) =>
        waiting ? (
          <RequestCard key={key} waiting={waiting}>
            {batchable.includes(waiting) && (
              <input
                type="checkbox"
                aria-label="Select for a batch"
                title="Select for a batch"
                checked={selected.includes(key)}
                data-select
                onChange={() => toggle(key)}
              />
            )}
          </RequestCard>
        ) : (
          <p
            key={key}
            class="vacancy muted"
            data-key={key}
            style={{ height: heightOf(list.current, key) }}
          >
            Answered elsewhere, or no longer waiting.
          </p>
        ),
      )}
      {waiting.length === 0 && <EmptyInbox inbox={inbox} />}
      {whole && <Offers />}
      {chosen.length > 0 && (
        <div class="selection box row spread">
          {count(chosen.length, 'approval')} selected
          <div class="row">
            <button
              type="button"
              class="quiet"
              onClick={() => setSelected(batchable.map(({ key }) => key))}
            >
              Select all
            </button>
            <button type="button" class="primary" onClick={review}>
              Review together
            </button>
          </div>
        </div>
      )}
      {batch && <BatchReview batch={batch} waiting={waiting} onClose={() => setBatch(undefined)} />}
    </div>
  );
}

/** During a render, the page still holds what the last one drew. */
function heightOf(list: HTMLElement | null, key: string): string {
  const drawn = list?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return `${drawn?.getBoundingClientRect().height}px`;
}
