import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import type { ListedRequest } from '@/lib/browser/protocol';
import { wholeNumber } from '@/lib/model/text';
import { TurnCards } from '../../turns/turn-cards';
import { lazy } from '../../ui/lazy';
import { report } from '../../ui/status-line';
import { WhenVisible } from '../../ui/when-visible';
import { isBatchable } from '../batch/batchable';
import { SelectionBar } from '../batch/selection-bar';
import { EmptyInbox, NotWatched } from '../empty-inbox';
import { ServerNotices } from '../server-notices';
import { useShortcut } from '../use-shortcut';
import { ViewPane } from '../view-pane';
import { CardGroup } from './card-group';
import { inStepOrder, stepKey } from './slots';
import { UnsentNotes } from './unsent-notes';
import { useHeldPlaces } from './use-held-places';
import { useQueueFocus } from './use-queue-focus';
import { WaitingList } from './waiting-list';

const BatchReview = lazy(async () => (await import('../batch/batch-review')).BatchReview);
const Offers = lazy(async () => (await import('../../settings/offers')).Offers);

/** Enough to fill the popup. The rest are drawn after the first paint. */
const FIRST_CARDS = 4;
const FIRST_ROWS = 12;
/** More are drawn as the end comes into view, so that an arrival costs the same however many wait. */
const PAGE = 100;

interface Props {
  inbox: InboxClient;
  showsList: boolean;
  painted: boolean;
  reveal?: { key: string };
}

/** The Inbox view: the list of what waits, and the stack of cards that it scrolls. */
export function Queue({ inbox, showsList, painted, reveal }: Props): JSX.Element {
  const stack = useRef<HTMLDivElement>(null);
  const selection = useSignal<string[]>([]);
  const [isPointed, setPointed] = useState(false);
  const [paged, setPaged] = useState(PAGE);
  const [batch, setBatch] = useState<ListedRequest[]>();

  const turns = inbox.turns.value;
  const steps = useMemo(() => inStepOrder(inbox.waiting.value), [inbox.waiting.value]);
  const waiting = steps.flat();
  const limit = Math.max(paged, waiting.findIndex(({ key }) => key === reveal?.key) + 1);
  const drawn = waiting.slice(0, limit);
  const slots = useHeldPlaces(painted ? drawn : drawn.slice(0, FIRST_CARDS), isPointed);
  const current = useQueueFocus(stack, painted ? reveal : undefined);

  const batchable = (keys?: string[]): ListedRequest[] =>
    steps.flatMap((step) =>
      step.filter(
        (item) => (keys?.includes(item.key) ?? true) && isBatchable(item, step.length > 1),
      ),
    );
  const selected = batchable(selection.value);
  function review(): void {
    const items = selected.length > 0 ? selected : batchable();
    if (items.length > 0) setBatch(items);
    else report('No approval can join a batch.');
  }
  useShortcut('b', review);

  const more = waiting.length > limit && (
    <WhenVisible key={limit} onVisible={() => setPaged(limit + PAGE)}>
      {wholeNumber(waiting.length - limit)} more
    </WhenVisible>
  );
  const isEmpty = waiting.length + turns.length === 0;
  return (
    <>
      {showsList && !isEmpty && (
        <WaitingList
          waiting={painted ? drawn : drawn.slice(0, FIRST_ROWS)}
          turns={painted ? turns : turns.slice(0, FIRST_ROWS)}
          current={current}
        >
          {painted && more}
        </WaitingList>
      )}
      <ViewPane label="Inbox">
        <ServerNotices inbox={inbox} />
        <div
          ref={stack}
          class="stack"
          onPointerMove={() => setPointed(true)}
          onPointerLeave={() => setPointed(false)}
        >
          <UnsentNotes cards={[...waiting, ...turns]} />
          {[...Map.groupBy(slots, (slot) => stepKey(slot.waiting))].map(([key, group]) => (
            <CardGroup key={key} slots={group} selection={selection} />
          ))}
          {painted && more}
          <TurnCards turns={painted ? turns : turns.slice(0, FIRST_CARDS)} reveal={reveal?.key} />
          {isEmpty ? <EmptyInbox inbox={inbox} /> : <NotWatched inbox={inbox} />}
          {painted && <Offers />}
        </div>
        {batch && <BatchReview batch={batch} onClose={() => setBatch(undefined)} />}
      </ViewPane>
      {selected.length > 0 && (
        <SelectionBar
          selected={selected.length}
          onSelectAll={() => {
            selection.value = batchable().map(({ key }) => key);
          }}
          onReview={review}
        />
      )}
    </>
  );
}
