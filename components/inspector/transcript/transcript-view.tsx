import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { holds, transcriptOf } from '@/lib/inspector/analysis/transcript';
import type { Item } from '@/lib/inspector/events/item';
import { textPattern } from '@/lib/inspector/filter/text-pattern';
import { wholeNumber } from '@/lib/model/text';
import { SearchBox } from '../search-box';
import type { InspectorStore } from '../state/inspector-store';
import { useVirtualList } from '../use-virtual-list';
import { WhenIndexed } from '../when-indexed';
import { Entry } from './entry';
import './transcript.css';

const ESTIMATED_PIXELS = 72;

export function TranscriptView({ store }: { store: InspectorStore }): JSX.Element {
  return (
    <WhenIndexed store={store}>
      <Transcript store={store} />
    </WhenIndexed>
  );
}

/** Tests an item again only once it has changed, since the list is searched for each new event. */
function matcherOf(pattern: RegExp): (item: Item) => boolean {
  const tested = new WeakMap<Item, { last: number; isMatch: boolean }>();
  return (item) => {
    const known = tested.get(item);
    if (known?.last === item.last) return known.isMatch;
    const isMatch = holds(item, pattern);
    tested.set(item, { last: item.last, isMatch });
    return isMatch;
  };
}

/** How many entries have come before the others since the session was chosen. */
function notePrepended({ navigation, inspection }: InspectorStore, entries: Item[]): number {
  const { table } = inspection;
  const before = navigation.transcriptEnd;
  let prepended = before?.prepended ?? 0;
  if (before && before.table !== table) {
    const moved = table.find(before.table, before.event);
    prepended += entries.findLastIndex(({ first }) => first <= moved) - before.position;
  }
  const position = entries.length - 1;
  const event = entries[position]?.first;
  navigation.transcriptEnd =
    event === undefined ? undefined : { table, event, position, prepended };
  return prepended;
}

function Transcript({ store }: { store: InspectorStore }): JSX.Element {
  const { index, table } = store.inspection;
  const { transcriptSearch, scrolls } = store.navigation;
  const key = store.chosenKey.value;
  const imported = store.imported.value;
  const entries = useMemo(() => {
    const all = transcriptOf(index.items, imported?.redacted);
    return key ? all.filter(({ session }) => session.key === key) : all;
  }, [index, index.length]);
  const prepended = useMemo(() => notePrepended(store, entries), [entries]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualList({
    scroller,
    count: entries.length,
    estimatedPixels: ESTIMATED_PIXELS,
    startsAtEnd: !imported,
    prepended,
    saved: scrolls.transcript,
    save(scroll): void {
      scrolls.transcript = scroll;
    },
  });

  const text = transcriptSearch.value.trim();
  const pattern = useMemo(() => (text ? textPattern(text) : undefined), [text]);
  const isMatch = useMemo(() => pattern && matcherOf(pattern), [pattern]);
  const matches = useMemo(
    () => (isMatch ? entries.flatMap((item, position) => (isMatch(item) ? position : [])) : []),
    [entries, isMatch],
  );
  const [current, setCurrent] = useState(0);

  function goTo(match: number): void {
    const wrapped = (match + matches.length) % matches.length || 0;
    const position = matches[wrapped];
    setCurrent(wrapped);
    if (position !== undefined) list.scrollToIndex(position, { align: 'start' });
  }

  // Only for a new search: coming back to this view must keep the place.
  const searched = useRef(text);
  useLayoutEffect(() => {
    if (searched.current !== text) goTo(0);
    searched.current = text;
  }, [text]);

  return (
    <>
      <div class="bar">
        <SearchBox
          label="Search the transcript"
          placeholder="Search the transcript"
          text={transcriptSearch}
          onKeyDown={({ key, shiftKey, isComposing }) => {
            if (key === 'Enter' && !isComposing) goTo(current + (shiftKey ? -1 : 1));
          }}
        />
        <span class="muted" role="status">
          {text &&
            (matches.length > 0
              ? `${wholeNumber(current + 1)} of ${wholeNumber(matches.length)}`
              : 'No match')}
        </span>
        {Object.entries({ Previous: -1, Next: 1 }).map(([label, step]) => (
          <button
            key={label}
            type="button"
            class="quiet"
            aria-label={`${label} match`}
            disabled={matches.length === 0}
            onClick={() => goTo(current + step)}
          >
            {step < 0 ? '↑' : '↓'}
          </button>
        ))}
      </div>
      {entries.length === 0 && <p class="empty">No messages or tool calls.</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={scroller} class="scroller transcript" tabIndex={0}>
        <div class="virtual-list" style={{ height: `${list.getTotalSize()}px` }}>
          {list.getVirtualItems().map(({ index: position, key: itemKey, start }) => {
            const item = entries[position];
            return (
              <div
                key={itemKey}
                ref={list.measureElement}
                data-index={position}
                aria-current={position === matches[current]}
                style={{ top: `${start}px` }}
              >
                {item && (
                  <Entry
                    store={store}
                    item={item}
                    pattern={pattern}
                    withSession={!key && table.firsts.size > 1}
                  />
                )}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
