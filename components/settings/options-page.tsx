import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { liveSettings } from '@/lib/browser/page/live-settings';
import type { Manifest } from '@/lib/model/connection';
import { type StoredSettings, setSettingsAside } from '@/lib/storage/settings';
import { Confirm } from '../ui/confirm';
import { StatusLine } from '../ui/status-line';
import { Alerts } from './alert-settings';
import { Backup } from './backup';
import { BrowserSettings } from './browser-settings';
import { Connections } from './connections/connections';
import { LeftoverData } from './leftover-data';
import { EventLog } from './log-settings';
import { AgentSetup } from './setup/agent-setup';
import './options.css';

interface Props {
  inbox: InboxClient;
  manifests: ReadonlyMap<string, Manifest>;
}

export function OptionsPage(props: Props): JSX.Element {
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
      {stored && !stored.problem && <Sections {...props} stored={stored} />}
      <StatusLine />
    </main>
  );
}

function Sections({ inbox, manifests, stored }: Props & { stored: StoredSettings }): JSX.Element {
  const { settings } = stored;
  // Decided once, so that the steps stay in place when the first connection is added.
  const [isFirstRun] = useState(settings.connections.length === 0);
  const views = inbox.connections.value;
  const setup = <AgentSetup {...{ manifests, views, isFirstRun }} />;
  return (
    <>
      {isFirstRun && setup}
      <Connections stored={stored} views={views} manifests={manifests} />
      {!isFirstRun && setup}
      <Alerts alerts={settings.alerts} />
      <BrowserSettings />
      <EventLog log={settings.log} />
      <Backup settings={settings} />
      <LeftoverData stored={stored} />
    </>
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
          The present ones are set aside in this browser’s storage, with their keys and passwords.
          You can erase them afterwards, at the foot of this page.
        </Confirm>
      )}
    </div>
  );
}
