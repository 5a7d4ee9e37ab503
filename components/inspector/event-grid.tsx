// biome-ignore-all lint/a11y/useSemanticElements: a virtual list cannot be laid out as a table
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { lastAtMost, type Rows, rowOf } from '@/lib/inspector/rows';
import { dividersOf } from './dividers';
import { EventRow } from './event-row';
import { ROW_PIXELS, rowPlaces } from './row-places';
import type { Workbench } from './workbench';

const SPARE_ROWS = 6;

export function EventGrid({ bench }: { bench: Workbench }): JSX.Element {
  const { inspection } = bench;
  const { table, rows } = inspection;
  const grid = useRef<HTMLDivElement>(null);
  const scrolledTo = useRef(0);
  /** The rows among which the person's place has been found again. */
  const placedIn = useRef<Rows>(undefined);
  const dividers = dividersOf(table);
  const [viewHeight, setViewHeight] = useState(0);
  const [scrollTop, setScrollTop] = useState(0);
  const divided = [...dividers.keys()].flatMap((index) => {
    const row = rowOf(rows, index);
    return row >= 0 && rows.first(row) === index ? row : [];
  });
  const { topOf, rowAt } = rowPlaces(divided.sort((a, b) => a - b));
  const height = topOf(rows.length);
  const opened = bench.opened.value;
  const selected = typeof opened === 'number' ? rowOf(rows, opened) : -1;
  const follows = bench.follows.value;
  const target = bench.target.value;
  const withSessions = table.firsts.size > 1;
  const viewTop = Math.max(0, Math.min(follows ? height : scrollTop, height - viewHeight));
  const [first, last] = [rowAt(viewTop), rowAt(viewTop + viewHeight - 1)];
  const from = Math.max(0, first - SPARE_ROWS);
  const drawn = Array.from(
    { length: Math.min(rows.length, last + SPARE_ROWS) - from },
    (_, step) => from + step,
  );

  const numbered = drawn.some((row) => table.event(rows.first(row)).seq !== undefined);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setViewHeight(grid.current?.clientHeight ?? 0));
    if (grid.current) observer.observe(grid.current);
    return () => observer.disconnect();
  }, []);

  // The open event stays in view through a change of view, filter or size.
  useLayoutEffect(() => {
    if (typeof opened === 'number' && !follows) bench.target.value = { index: opened };
  }, [rows, viewHeight]);

  useLayoutEffect(() => {
    if (!grid.current) return;
    if (follows) grid.current.scrollTop = grid.current.scrollHeight;
    const row = target ? rowOf(rows, target.index) : -1;
    if (row >= 0 && viewHeight > 0) {
      bench.target.value = undefined;
      const lowest = Math.max(grid.current.scrollTop, topOf(row + 1) - viewHeight);
      grid.current.scrollTop = Math.min(lowest, topOf(row));
      // The link that led here has gone with its view.
      if (document.hasFocus() && document.activeElement === document.body) grid.current.focus();
    }
    const isNew = placedIn.current !== rows && viewHeight > 0 && !inspection.isFiltering;
    if (isNew) placedIn.current = rows;
    if (isNew && !follows && selected < 0) {
      grid.current.scrollTop = topOf(
        Math.max(
          0,
          lastAtMost(rows.length, (at) => rows.first(at), bench.place),
        ),
      );
    }
    // Only a move by the person may count as scrolling.
    if (follows || row >= 0 || isNew) scrolledTo.current = grid.current.scrollTop;
    if (row >= 0 || isNew) setScrollTop(grid.current.scrollTop);
  });

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { scrollTop, scrollHeight, clientHeight } = currentTarget;
    const atEnd = scrollHeight - scrollTop - clientHeight < 2;
    if (scrollTop < scrolledTo.current && !atEnd) bench.follows.value = false;
    if (scrollTop > scrolledTo.current && atEnd && selected < 0) bench.follows.value = true;
    if (scrollTop !== scrolledTo.current && placedIn.current === rows && rows.length > 0) {
      bench.place = rows.first(Math.min(rowAt(scrollTop), rows.length - 1));
    }
    scrolledTo.current = scrollTop;
    setScrollTop(scrollTop);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor(viewHeight / ROW_PIXELS);
    const inView = follows ? last : first;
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
        aria-activedescendant={drawn.includes(selected) ? `row-${selected}` : undefined}
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${height}px` }}>
          {drawn.map((index) => (
            <EventRow
              key={index}
              bench={bench}
              row={index}
              top={topOf(index)}
              divider={dividers.get(rows.first(index))}
              selected={index === selected}
              withSession={withSessions}
              numbered={numbered}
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
