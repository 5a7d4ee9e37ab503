import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { call, type InboxClient } from '@/lib/browser/page/inbox-client';
import { count, wholeNumber } from '@/lib/model/text';
import { useAfterFirstPaint } from '../inbox/use-after-first-paint';
import { WhenVisible } from '../ui/when-visible';
import { type Entry, entriesOf, holdRows, type Row, rowsOf } from './board';
import { SessionDetails } from './session-details';
import { SessionRow } from './session-row';
import { sessionMatcher } from './session-status';
import { useBoardKeys } from './use-board-keys';
import { type OpenSession, useOpenSession } from './use-open-session';
import '../lists/lists.css';
import './sessions.css';

/** Enough to fill the popup. The rest of the page is drawn after the first paint. */
const FIRST_ROWS = 12;
/** More rows are drawn as the end comes into view. */
const PAGE = 40;

interface Props {
  inbox: InboxClient;
  /** Each new object unfolds the session with that key. */
  reveal?: { key: string };
}

/** The board: every session, grouped by what it needs. */
export function SessionsView({ inbox, reveal }: Props): JSX.Element {
  const board = useRef<HTMLDivElement>(null);
  const sessions = inbox.sessions.value;
  const [servers, waiting, turns] = [
    inbox.connections.value,
    inbox.waiting.value,
    inbox.turns.value,
  ];
  const entries = useMemo(
    () => entriesOf({ sessions: sessions ?? [], servers, waiting, turns }),
    [sessions, servers, waiting, turns],
  );
  const [query, setQuery] = useState('');
  const [paged, setPaged] = useState(PAGE);
  const [isPointed, setPointed] = useState(false);
  const [isWriting, setWriting] = useState(false);
  const { open, setOpen, toggle } = useOpenSession(inbox, entries);
  const rows = useRows(entries, query, open, isPointed || (isWriting && open !== undefined));
  const painted = useAfterFirstPaint(sessions !== undefined);
  const limit = Math.max(
    painted ? paged : FIRST_ROWS,
    rows.findIndex(({ entry }) => entry.view.key === open?.entry.view.key) + 1,
  );
  useBoardKeys(board);

  useEffect(() => {
    if (!reveal || !sessions) return;
    setQuery('');
    setOpen(reveal.key);
  }, [reveal, sessions !== undefined]);

  function search(text: string): void {
    setQuery(text);
    setPaged(PAGE);
    setOpen(undefined);
  }

  function renderRow(row: Row, index: number): JSX.Element {
    const { key } = row.entry.view;
    const isOpen = key === open?.entry.view.key;
    const groupSize =
      rows[index - 1]?.group === row.group ? undefined : groups.get(row.group)?.length;
    return (
      <SessionRow key={key} {...{ row, isOpen, groupSize }} onToggle={toggle}>
        {isOpen && <SessionDetails {...open} />}
      </SessionRow>
    );
  }

  const unread = sessions?.filter((view) => view.unread).map(({ key }) => key) ?? [];
  const groups = Map.groupBy(rows, ({ group }) => group);
  const isInDetails = (target: EventTarget | null): boolean =>
    target instanceof Element && target.closest('.session-details') !== null;
  return (
    <div ref={board} class="board">
      <div class="list-tools row">
        <input
          type="search"
          aria-label="Search sessions"
          placeholder={`Search ${count(sessions?.length ?? 0, 'session')}`}
          value={query}
          onInput={(event) => search(event.currentTarget.value)}
        />
        {unread.length > 0 && (
          <button type="button" class="quiet" onClick={() => call('markRead', unread)}>
            Mark all read
          </button>
        )}
      </div>
      <ul
        class="plain-list"
        aria-label="Sessions"
        onPointerMove={() => setPointed(true)}
        onPointerLeave={() => setPointed(false)}
        onFocusIn={({ target }) => setWriting(isInDetails(target))}
        onFocusOut={({ relatedTarget }) =>
          setWriting(isInDetails(relatedTarget ?? document.activeElement))
        }
      >
        {rows.slice(0, limit).map(renderRow)}
      </ul>
      {painted && rows.length > limit && (
        <WhenVisible key={limit} onVisible={() => setPaged(limit + PAGE)}>
          {wholeNumber(rows.length - limit)} more
        </WhenVisible>
      )}
      {sessions && rows.length === 0 && (
        <p class="list-note muted">
          {sessions.length > 0
            ? 'No session matches.'
            : 'No sessions yet. Start one in your agent’s own window.'}
        </p>
      )}
    </div>
  );
}

/** The rows to draw. While they are held, none moves, unless the search changes. */
function useRows(
  entries: Map<string, Entry>,
  query: string,
  open: OpenSession | undefined,
  isHeld: boolean,
): Row[] {
  const drawn = useRef({ query, rows: [] as Row[] });
  const openKey = open?.entry.view.key;
  const fresh = useMemo(() => {
    const matches = sessionMatcher(query);
    const listed = open ? new Map(entries).set(open.entry.view.key, open.entry) : entries;
    return rowsOf(listed, (entry) => entry.view.key === openKey || matches(entry));
  }, [entries, query, openKey]);
  const before = drawn.current;
  const holds = isHeld && before.query === query && before.rows.length > 0;
  drawn.current = { query, rows: holds ? holdRows(before.rows, fresh, entries) : fresh };
  return drawn.current.rows;
}
