import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { pressNotice } from '../requests/guard/presses';
import { IconButton } from '../ui/icon';
import { lazy } from '../ui/lazy';
import { SaveNotice } from '../ui/save-notice';
import { StatusLine } from '../ui/status-line';
import { Tabs } from '../ui/tabs';
import { Announcer } from './announcer';
import { Queue } from './queue/queue';
import { ServerNotices } from './server-notices';
import { useAfterFirstPaint } from './use-after-first-paint';
import { useRoute, useViewKeys, type View } from './use-route';
import { useShortcut } from './use-shortcut';
import { ViewPane } from './view-pane';
import { WindowButtons } from './window-buttons';
import './popup.css';

const SessionsView = lazy(async () => (await import('../sessions/sessions-view')).SessionsView);
const HistoryView = lazy(async () => (await import('../history/history-view')).HistoryView);
const KeyHelp = lazy(async () => (await import('./key-help')).KeyHelp);
const PauseAlerts = lazy(async () => (await import('../settings/pause-alerts')).PauseAlerts);

interface Props {
  inbox: InboxClient;
  /** It has room for the list beside the cards, or for the board's columns. */
  isWide: Signal<boolean>;
  /** It is in a window or the side panel, and not the popup that closes at a click elsewhere. */
  staysOpen: boolean;
}

export function Popup({ inbox, isWide, staysOpen }: Props): JSX.Element {
  const [{ view, reveal }, setRoute] = useRoute(inbox);
  const [helping, setHelping] = useState(false);
  const ready = inbox.ready.value;
  const painted = useAfterFirstPaint(ready);
  useShortcut('?', () => setHelping(true));

  useViewKeys(view, (next) => setRoute({ view: next }));

  useLayoutEffect(() => {
    if (view === 'Sessions') isWide.value = true;
  }, [view]);

  useEffect(() => {
    // A window left open behind others must not silence alerts.
    const declare = (): void =>
      inbox.declare({ showsRequests: view === 'Inbox' && document.hasFocus() });
    const listening = new AbortController();
    for (const type of ['focus', 'blur']) addEventListener(type, declare, listening);
    declare();
    return () => listening.abort();
  }, [inbox, view]);

  useLayoutEffect(() => {
    if (painted || view === 'Sessions') inbox.declare({ wantsSessions: true });
  }, [inbox, painted, view]);

  return (
    <div class="popup">
      <header class="row spread">
        <h1 class="visually-hidden">Session Companion</h1>
        <ViewTabs inbox={inbox} view={view} onSelect={(selected) => setRoute({ view: selected })} />
        <div class="row">
          {!staysOpen && <WindowButtons />}
          <IconButton
            icon="settings"
            label="Settings"
            onClick={() => browser.runtime.openOptionsPage()}
          />
        </div>
      </header>
      {view === 'Inbox' && ready ? (
        <Queue inbox={inbox} showsList={isWide.value} painted={painted} reveal={reveal} />
      ) : (
        <ViewPane key={view} label={view}>
          {view === 'Sessions' && <ServerNotices inbox={inbox} />}
          {view === 'Sessions' && <SessionsView inbox={inbox} reveal={reveal} />}
          {view === 'History' && <HistoryView />}
        </ViewPane>
      )}
      <SaveNotice />
      <footer>
        <StatusLine urgent={view === 'Inbox' ? pressNotice : undefined} />
        {painted && <PauseAlerts compact />}
        <button type="button" class="quiet small" onClick={() => setHelping(true)}>
          Keys
        </button>
      </footer>
      <Announcer inbox={inbox} />
      {helping && <KeyHelp view={view} onClose={() => setHelping(false)} />}
    </div>
  );
}

interface TabsProps extends Pick<Props, 'inbox'> {
  view: View;
  onSelect(view: View): void;
}

/** A component of its own, so that news of sessions redraws no card. */
function ViewTabs({ inbox, view, onSelect }: TabsProps): JSX.Element {
  const unread = inbox.sessions.value?.filter((session) => session.unread).length;
  return (
    <Tabs<View>
      label="Views"
      selected={view}
      onSelect={onSelect}
      tabs={[
        { id: 'Inbox', label: 'Inbox', count: inbox.waiting.value.length },
        { id: 'Sessions', label: 'Sessions', count: unread },
        { id: 'History', label: 'History' },
      ]}
    />
  );
}
