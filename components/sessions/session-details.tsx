import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import { liveSettings } from '@/lib/browser/page/live-settings';
import type { ConnectionView, SessionView } from '@/lib/model/inbox';
import { changeSettings } from '../settings/change-settings';
import { VisibleText } from '../ui/visible-text';
import { WebLink } from '../ui/web-link';
import { SessionCommands } from './session-commands';

export function SessionDetails({
  view,
  server,
}: {
  view: SessionView;
  server?: ConnectionView;
}): JSX.Element {
  const { key, connectionId, session } = view;
  const { facts = [], artifacts = [], workflowRuns = [] } = session;
  const muted = liveSettings.value?.settings.alerts.mutedSessions.includes(key) ?? false;
  const query = new URLSearchParams({ connection: connectionId, session: session.id });
  const inspect = (): Promise<unknown> =>
    browser.tabs.create({ url: browser.runtime.getURL(`/panel.html?${query}`) });
  const toggleMute = (): Promise<boolean> =>
    changeSettings(({ alerts }) => {
      const others = alerts.mutedSessions.filter((other) => other !== key);
      alerts.mutedSessions = muted ? others : [...others, key];
    });

  return (
    <div class="session-details stack">
      <dl class="facts">
        {facts.map(({ label, value }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              <VisibleText text={value} />
            </dd>
          </div>
        ))}
        {artifacts.map(({ title, url }) => (
          <div key={url}>
            <dt>Artifact</dt>
            <dd>
              <WebLink href={url}>
                <VisibleText text={title} />
              </WebLink>
            </dd>
          </div>
        ))}
        {workflowRuns.map(({ id, title, status, done, total }) => (
          <div key={id}>
            <dt>Workflow</dt>
            <dd>
              <VisibleText text={title} />: {status}, {done} of {total} steps
              <progress aria-label={title} value={done} max={total} />
            </dd>
          </div>
        ))}
      </dl>
      <SessionCommands view={view} />
      <div class="row">
        <button type="button" class="quiet small" onClick={inspect}>
          Inspect
        </button>
        <button type="button" class="quiet small" onClick={toggleMute}>
          {muted ? 'Unmute alerts' : 'Mute alerts'}
        </button>
        {session.url && <WebLink href={session.url}>Open in {server?.name}</WebLink>}
      </div>
    </div>
  );
}
