// biome-ignore-all lint/a11y/useSemanticElements: a virtual list cannot be laid out as a table
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { rowOf } from '@/lib/inspector/rows';
import { dividersOf } from './dividers';
import { EventRow } from './event-row';
import { useVirtualizer } from './use-virtualizer';
import type { Workbench } from './workbench';

/** As in events.css. A divider takes a row's height. */
const ROW_PIXELS = 24;

export function EventGrid({ bench }: { bench: Workbench }): JSX.Element {
  const { inspection } = bench;
  const { table, rows } = inspection;
  const grid = useRef<HTMLDivElement>(null);
  const scrolledTo = useRef(0);
  const dividers = dividersOf(table);
  const heightOf = (row: number): number =>
    ROW_PIXELS * (row < rows.length && dividers.has(rows.first(row)) ? 2 : 1);
  const reached = rows.length > 0 ? rows.first(rows.length - 1) : -1;
  const layout = [rows, [...dividers.keys()].filter((index) => index <= reached).length];
  const { virtualizer: list, items, height } = useVirtualizer(grid, rows.length, heightOf, layout);
  const opened = bench.opened.value;
  const selected = typeof opened === 'number' ? rowOf(rows, opened) : -1;
  const follows = bench.follows.value;
  const target = bench.target.value;
  const withSessions = table.firsts.size > 1;

  // The open event stays in view through a change of view, filter or size.
  useLayoutEffect(() => {
    if (typeof opened === 'number' && !follows) bench.target.value = { index: opened };
  }, [rows, list.scrollRect?.height]);

  useLayoutEffect(() => {
    if (!grid.current) return;
    if (follows) grid.current.scrollTop = grid.current.scrollHeight;
    const row = target ? rowOf(rows, target.index) : -1;
    if (row >= 0 && list.scrollRect?.height) {
      bench.target.value = undefined;
      list.scrollToIndex(row);
      // The link that led here has gone with its view.
      if (document.hasFocus() && document.activeElement === document.body) grid.current.focus();
    }
    // Only a move by the person may count as scrolling.
    if (follows || row >= 0) scrolledTo.current = grid.current.scrollTop;
  });

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { scrollTop, scrollHeight, clientHeight } = currentTarget;
    const atEnd = scrollHeight - scrollTop - clientHeight < ROW_PIXELS / 2;
    if (scrollTop < scrolledTo.current && !atEnd) bench.follows.value = false;
    if (scrollTop > scrolledTo.current && atEnd && selected < 0) bench.follows.value = true;
    scrolledTo.current = scrollTop;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor((grid.current?.clientHeight ?? 0) / ROW_PIXELS);
    const inView = (follows ? list.range?.endIndex : list.range?.startIndex) ?? 0;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Enter: 0 }[event.key];
    const stepped = step === undefined ? undefined : selected < 0 ? inView : selected + step;
    const row = { Home: 0, End: rows.length - 1 }[event.key] ?? stepped;
    if (event.key === 'Escape' && opened !== undefined) {
      bench.opened.value = undefined;
      // Or the developer tools would open their drawer.
      event.stopPropagation();
    }
    if (row === undefined || rows.length === 0) return;
    event.preventDefault();
    bench.reveal(rows.first(Math.max(0, Math.min(rows.length - 1, row))));
  }

  return (
    <div class={`events ${withSessions ? 'with-sessions' : ''}`}>
      <div class="cells heads" aria-hidden="true">
        <span class="seq">Seq</span>
        <span class="time">Time</span>
        <span class="since">Gap</span>
        {withSessions && <span class="session">Session</span>}
        <span class="type">Type</span>
        <span class="summary">Summary</span>
        <span class="size">Size</span>
      </div>
      {rows.length === 0 && <p class="empty">{whyEmpty(bench)}</p>}
      <div
        ref={grid}
        class="grid"
        role="grid"
        aria-label="Events"
        aria-rowcount={rows.length}
        aria-busy={bench.loading.value || inspection.isFiltering}
        aria-activedescendant={
          items.some(({ index }) => index === selected) ? `row-${selected}` : undefined
        }
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${height}px` }}>
          {items.map(({ index, start }) => (
            <EventRow
              key={index}
              bench={bench}
              row={index}
              top={start}
              divider={dividers.get(rows.first(index))}
              selected={index === selected}
              withSession={withSessions}
            />
          ))}
        </div>
      </div>
    </div>
  );
}

function whyEmpty({ inspection, loading, choice, inbox }: Workbench): string {
  if (loading.value || inspection.isFiltering || inspection.failure) return '';
  if (inspection.table.length > 0) return 'No event matches the filter.';
  if (inbox.ready.value && inbox.connections.value.length === 0)
    return 'No server is connected. Add one in the extension’s options, or import a capture.';
  return choice.value
    ? 'No events yet. They appear as they arrive, unless the log is turned off in the options.'
    : 'No events yet. Start an agent, choose a session to fetch its history, or import a capture.';
}
