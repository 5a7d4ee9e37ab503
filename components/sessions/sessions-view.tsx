import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { call, type InboxClient } from '@/lib/browser/page/inbox-client';
import { count } from '@/lib/model/text';
import { PagedList } from '../ui/paged-list';
import { SessionRow } from './session-row';
import { treeRows } from './session-tree';
import './sessions.css';

export function SessionsView({ inbox }: { inbox: InboxClient }): JSX.Element {
  const views = inbox.sessions.value;
  const connections = inbox.connections.value;
  const [query, setQuery] = useState('');
  const [openKey, setOpenKey] = useState<string>();
  const rows = useMemo(() => treeRows(views ?? [], query), [views, query]);

  // Looking marks them read, but their marks stay for as long as the person is looking.
  const [marked, setMarked] = useState<ReadonlySet<string>>(new Set());
  useEffect(() => {
    const unread = views?.filter((view) => view.unread).map(({ key }) => key) ?? [];
    if (unread.length === 0) return;
    setMarked((before) => new Set([...before, ...unread]));
    if (document.hasFocus()) void call('markRead', unread);
  }, [views]);

  return (
    <>
      <input
        type="search"
        aria-label="Search sessions"
        placeholder={`Search ${count(views?.length ?? 0, 'session')}`}
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      {views && (
        <PagedList
          label="Sessions"
          items={rows}
          empty={
            views.length > 0
              ? 'No session matches.'
              : 'No sessions yet. Start one in your agent’s own window.'
          }
          renderItem={({ view, depth }) => (
            <SessionRow
              key={view.key}
              view={view}
              depth={depth}
              server={connections.find(({ id }) => id === view.connectionId)}
              unread={view.unread || marked.has(view.key)}
              open={view.key === openKey}
              onToggle={() => setOpenKey(view.key === openKey ? undefined : view.key)}
            />
          )}
        />
      )}
    </>
  );
}
