import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { call, type InboxClient } from '@/lib/browser/page/inbox-client';
import { isActive } from '@/lib/model/session';
import { asGone, type Entry } from './board';

export interface OpenSession {
  entry: Entry;
  /** What has happened to it since it was unfolded. */
  change?: string;
}

interface Unfolding {
  open?: OpenSession;
  setOpen(key: string | undefined): void;
  toggle(key: string): void;
}

function describe(opened: Entry, current: Entry | undefined): OpenSession {
  if (!current)
    return { entry: asGone(opened), change: 'Its server no longer lists this session.' };
  const { state } = current.view.session;
  const hasEnded = isActive(opened.view.session.state) && !isActive(state);
  return { entry: current, change: hasEnded ? `The session is now ${state}.` : undefined };
}

/** The one unfolded session. It is streamed, counts as read, and stays if its server drops it. */
export function useOpenSession(inbox: InboxClient, entries: Map<string, Entry>): Unfolding {
  const [opened, setOpened] = useState<Entry>();
  const latest = useRef(entries);
  latest.current = entries;
  const current = opened && entries.get(opened.view.key);

  useEffect(() => {
    if (!opened) return;
    const { connectionId, session } = opened.view;
    inbox.declare({ inspecting: [{ connectionId, sessionId: session.id }] });
    return () => inbox.declare({ inspecting: [] });
  }, [inbox, opened]);

  useEffect(() => {
    if (current?.view.unread && document.hasFocus()) void call('markRead', [current.view.key]);
  }, [current?.view]);

  return {
    open: opened && describe(opened, current),
    setOpen: (key) => setOpened(latest.current.get(key ?? '')),
    toggle: useCallback(
      (key) =>
        setOpened((before) => (before?.view.key === key ? undefined : latest.current.get(key))),
      [],
    ),
  };
}
