import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import { inspectorUrl } from '@/lib/browser/page/links';
import { liveSettings } from '@/lib/browser/page/live-settings';
import type { ConnectionView, SessionView } from '@/lib/model/inbox';
import { VisibleText } from '../content/visible-text';
import { Fact } from '../lists/fact';
import { changeSettings } from '../settings/change-settings';
import { WebLink } from '../ui/web-link';
import { SessionCommands } from './session-commands';

interface Props {
  view: SessionView;
  server?: ConnectionView;
  /** What has happened to the session since it was unfolded. */
  change?: string;
}

export function SessionDetails({ view, server, change }: Props): JSX.Element {
  const { key, connectionId, session } = view;
  const { facts = [], artifacts = [], workflowRuns = [] } = session;
  const muted = liveSettings.value?.settings.alerts.mutedSessions.includes(key) ?? false;
  const inspect = (): Promise<unknown> =>
    browser.tabs.create({ url: inspectorUrl({ connectionId, sessionId: session.id }) });
  const toggleMute = (): Promise<boolean> =>
    changeSettings(({ alerts }) => {
      const others = alerts.mutedSessions.filter((other) => other !== key);
      alerts.mutedSessions = muted ? others : [...others, key];
    });

  return (
    <div class="session-details row-details stack">
      <dl class="facts">
        <Fact label="Prompt" value={session.prompt} />
        {facts.map((fact) => (
          <Fact key={fact.label} {...fact} />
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
      <div role="status">{change && <p class="notice">{change}</p>}</div>
      <SessionCommands view={view} />
      <div class="row links">
        <button type="button" class="quiet small" onClick={inspect}>
          Inspect
        </button>
        <button type="button" class="quiet small" onClick={toggleMute}>
          {muted ? 'Unmute alerts' : 'Mute alerts'}
        </button>
        {session.url && (
          <WebLink href={session.url}>Open in {server?.name ?? 'its server'}</WebLink>
        )}
      </div>
    </div>
  );
}
