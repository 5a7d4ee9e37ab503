import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { call, type InboxClient } from '@/lib/browser/page/inbox-client';
import { count } from '@/lib/model/text';
import { PagedList } from '../ui/paged-list';
import { SessionDetails } from './session-details';
import { SessionRow } from './session-row';
import { sessionMatcher, type TreeRow, treeRows } from './session-tree';
import { useOpenSession } from './use-open-session';
import './sessions.css';

interface Props {
  inbox: InboxClient;
  /** Each new object unfolds the session with that key. */
  reveal?: { key: string };
}

export function SessionsView({ inbox, reveal }: Props): JSX.Element {
  const views = inbox.sessions.value;
  const servers = inbox.connections.value;
  const [query, setQuery] = useState('');
  const [open, setOpen] = useOpenSession(inbox);

  const rows = useMemo(() => {
    const matches = sessionMatcher(query, servers);
    const listed = views ?? [];
    if (!open) return treeRows(listed, { includes: matches });
    const others = listed.filter(({ key }) => key !== open.view.key);
    return treeRows([...others, open.view], {
      includes: (view) => view === open.view || matches(view),
      fixedOrder: open.order,
    });
  }, [views, servers, query, open?.view]);

  const isLoaded = views !== undefined;
  useEffect(() => {
    if (!reveal || !views) return;
    setQuery('');
    setOpen(reveal.key, treeRows(views, { includes: () => true }));
  }, [reveal, isLoaded]);

  function search(text: string): void {
    setQuery(text);
    setOpen(undefined);
  }

  function renderRow({ view, depth }: TreeRow): JSX.Element {
    const isOpen = view === open?.view;
    const isGone = isOpen && !views?.includes(view);
    const server = isGone ? undefined : servers.find(({ id }) => id === view.connectionId);
    const waiting = inbox.waiting.value.filter(
      ({ connectionId, request }) =>
        connectionId === view.connectionId && request.sessionId === view.session.id,
    );
    return (
      <SessionRow
        key={view.key}
        {...{ view, server, depth, waiting }}
        open={isOpen}
        onToggle={() => setOpen(isOpen ? undefined : view.key, rows)}
      >
        {isOpen && <SessionDetails view={view} server={server} change={open.change} />}
      </SessionRow>
    );
  }

  const unread = views?.filter((view) => view.unread).map(({ key }) => key) ?? [];
  return (
    <>
      <div class="list-tools row">
        <input
          type="search"
          aria-label="Search sessions"
          placeholder={`Search ${count(views?.length ?? 0, 'session')}`}
          value={query}
          onInput={(event) => search(event.currentTarget.value)}
        />
        {unread.length > 0 && (
          <button type="button" onClick={() => call('markRead', unread)}>
            Mark all read
          </button>
        )}
      </div>
      {views && (
        <PagedList
          label="Sessions"
          items={rows}
          minCount={rows.findIndex(({ view }) => view === open?.view) + 1}
          empty={
            views.length > 0
              ? 'No session matches.'
              : 'No sessions yet. Start one in your agent’s own window.'
          }
          renderItem={renderRow}
        />
      )}
    </>
  );
}
