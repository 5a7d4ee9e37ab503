import { useEffect, useState } from 'preact/hooks';
import { call, type InboxClient } from '@/lib/browser/page/inbox-client';
import type { SessionView } from '@/lib/model/inbox';
import { isActive } from '@/lib/model/session';
import type { TreeRow } from './session-tree';

export interface OpenSession {
  /** Without commands once its server no longer lists it. */
  view: SessionView;
  /** The list's order when the session was unfolded. It holds until the session is folded. */
  order: ReadonlyMap<string, number>;
  /** What has happened to it since. */
  change?: string;
}

type Opened = Omit<OpenSession, 'change'>;

function describe({ view, order }: Opened, current: SessionView | undefined): OpenSession {
  if (!current) {
    const session = { ...view.session, commands: [], queue: [], activity: undefined };
    const change = 'Its server no longer lists this session.';
    return { view: { ...view, session, unread: false }, order, change };
  }
  const { state } = current.session;
  const hasEnded = isActive(view.session.state) && !isActive(state);
  return { view: current, order, change: hasEnded ? `The session is now ${state}.` : undefined };
}

/** The one unfolded session. It is streamed, and counts as read. */
export function useOpenSession(
  inbox: InboxClient,
): [OpenSession | undefined, (key: string | undefined, rows?: TreeRow[]) => void] {
  const [opened, setOpened] = useState<Opened>();
  const current = opened && inbox.sessions.value?.find(({ key }) => key === opened.view.key);

  useEffect(() => {
    if (!opened) return;
    const { connectionId, session } = opened.view;
    inbox.declare({ inspecting: [{ connectionId, sessionId: session.id }] });
    return () => inbox.declare({ inspecting: [] });
  }, [inbox, opened]);

  useEffect(() => {
    if (current?.unread && document.hasFocus()) void call('markRead', [current.key]);
  }, [current]);

  function open(key: string | undefined, rows: TreeRow[] = []): void {
    const view = rows.find((row) => row.view.key === key)?.view;
    setOpened(view && { view, order: new Map(rows.map((row, index) => [row.view.key, index])) });
  }

  return [opened && describe(opened, current), open];
}
