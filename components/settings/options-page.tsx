import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { liveSettings } from '@/lib/browser/page/live-settings';
import type { Manifest } from '@/lib/model/connection';
import { setSettingsAside } from '@/lib/storage/settings';
import { Confirm } from '../ui/confirm';
import { StatusLine } from '../ui/status-line';
import { Alerts } from './alert-settings';
import { Backup } from './backup';
import { Connections } from './connections';
import { GettingStarted } from './getting-started';
import { EventLog } from './log-settings';
import './options.css';

export function OptionsPage({
  inbox,
  manifests,
}: {
  inbox: InboxClient;
  manifests: ReadonlyMap<string, Manifest>;
}): JSX.Element {
  const stored = liveSettings.value;
  return (
    <main class="options">
      <header>
        <img src="/icon/128.png" alt="" width={40} height={40} />
        <div>
          <h1>Session Companion</h1>
          <p class="muted">Tells you when an agent is waiting, and lets you answer from any tab.</p>
        </div>
      </header>
      {stored?.problem && <UnusableSettings problem={stored.problem} />}
      {stored && !stored.problem && (
        <>
          <Connections stored={stored} views={inbox.connections.value} manifests={manifests} />
          <GettingStarted />
          <Alerts alerts={stored.settings.alerts} />
          <EventLog log={stored.settings.log} />
          <Backup settings={stored.settings} />
        </>
      )}
      <StatusLine />
    </main>
  );
}

function UnusableSettings({ problem }: { problem: string }): JSX.Element {
  const [asking, setAsking] = useState(false);
  return (
    <div class="box stack">
      <p class="notice danger" role="alert">
        {problem} They have been left as they are.
      </p>
      <div>
        <button type="button" onClick={() => setAsking(true)}>
          Start afresh
        </button>
      </div>
      {asking && (
        <Confirm
          title="Start with empty settings?"
          action="Start afresh"
          onConfirm={setSettingsAside}
          onClose={() => setAsking(false)}
        >
          The present ones are set aside in this browser’s storage, not erased.
        </Confirm>
      )}
    </div>
  );
}
