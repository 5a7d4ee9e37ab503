import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { openInboxWindow } from '@/lib/browser/open-inbox';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { shortcutOf } from '../requests/card-keys';
import { lazy } from '../ui/lazy';
import { StatusLine } from '../ui/status-line';
import { Tabs } from '../ui/tabs';
import { Announcer } from './announcer';
import { Queue } from './queue';
import { ServerNotices } from './server-notices';
import { useAfterFirstPaint } from './use-after-first-paint';
import './popup.css';

const SessionsView = lazy(async () => (await import('../sessions/sessions-view')).SessionsView);
const HistoryView = lazy(async () => (await import('../history/history-view')).HistoryView);
const KeyHelp = lazy(async () => (await import('./key-help')).KeyHelp);
const PauseAlerts = lazy(async () => (await import('../settings/pause-alerts')).PauseAlerts);

type View = 'Inbox' | 'Sessions' | 'History';

/** The action popup, and the same in a small window. */
export function Popup({ inbox, isWindow }: { inbox: InboxClient; isWindow: boolean }): JSX.Element {
  const [view, setView] = useState<View>('Inbox');
  const [helping, setHelping] = useState(false);
  const painted = useAfterFirstPaint(inbox.ready.value);
  const reveal = inbox.reveal.value;

  useEffect(() => {
    // A window left open behind others must not silence alerts.
    const declare = (): void =>
      inbox.declare({ showsRequests: view === 'Inbox' && document.hasFocus() });
    const listening = new AbortController();
    for (const type of ['focus', 'blur']) addEventListener(type, declare, listening);
    declare();
    return () => listening.abort();
  }, [inbox, view]);

  useEffect(() => {
    if (painted) inbox.declare({ wantsSessions: true });
  }, [inbox, painted]);

  useEffect(() => {
    if (reveal) setView('Inbox');
  }, [reveal]);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (shortcutOf(event) === '?') setHelping(true);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  return (
    <div class="popup">
      <header class="row spread">
        <h1 class="visually-hidden">Session Companion</h1>
        <Tabs<View>
          label="Views"
          selected={view}
          onSelect={setView}
          tabs={[
            { id: 'Inbox', label: 'Inbox', count: inbox.waiting.value.length },
            {
              id: 'Sessions',
              label: 'Sessions',
              count: inbox.sessions.value?.filter(({ unread }) => unread).length,
            },
            { id: 'History', label: 'History' },
          ]}
        />
        <div>
          {!isWindow && (
            <button
              type="button"
              class="quiet small"
              title="Open in a window"
              onClick={() => openInboxWindow().then(close)}
            >
              Pop out
            </button>
          )}
          <button
            type="button"
            class="quiet small"
            onClick={() => browser.runtime.openOptionsPage()}
          >
            Settings
          </button>
        </div>
      </header>
      <main class="scroller">
        <div role="tabpanel" aria-label={view} class="stack">
          {view !== 'History' && <ServerNotices inbox={inbox} />}
          {view === 'Inbox' && inbox.ready.value && <Queue inbox={inbox} whole={painted} />}
          {view === 'Sessions' && <SessionsView inbox={inbox} />}
          {view === 'History' && <HistoryView />}
        </div>
      </main>
      <footer>
        <StatusLine />
        {painted && <PauseAlerts compact />}
        <button type="button" class="quiet small" onClick={() => setHelping(true)}>
          Keys
        </button>
      </footer>
      <Announcer inbox={inbox} />
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </div>
  );
}
