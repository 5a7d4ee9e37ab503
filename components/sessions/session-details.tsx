import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import { call } from '@/lib/browser/page/inbox-client';
import { inboxUrl, inspectorUrl } from '@/lib/browser/page/links';
import { liveSettings } from '@/lib/browser/page/live-settings';
import { wholeNumber } from '@/lib/model/text';
import { Markdown } from '../content/markdown';
import { VisibleText } from '../content/visible-text';
import { Fact } from '../lists/fact';
import { changeSettings } from '../settings/change-settings';
import { WebLink } from '../ui/web-link';
import { contextOf, costOf, tokensOf } from './figures';
import { SessionCommands } from './session-commands';
import type { OpenSession } from './use-open-session';

export function SessionDetails({ entry, change }: OpenSession): JSX.Element {
  const { view, server, turn } = entry;
  const { key, connectionId, session } = view;
  const { usage, lines, facts = [], artifacts = [], workflowRuns = [] } = session;
  const message = turn?.message ?? session.lastMessage;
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
      {session.error && (
        <p class="notice danger prose" dir="auto">
          <VisibleText text={session.error} />
        </p>
      )}
      {message && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so keys must reach it.
        <div class="last-message" tabIndex={0}>
          <Markdown source={message} />
        </div>
      )}
      <dl class="facts">
        <Fact label="Prompt" value={session.prompt} />
        <Fact
          label="Project"
          value={[session.project, session.branch].filter(Boolean).join(' · ')}
        />
        <Fact label="Server" value={server?.name} />
        <Fact label="Terminal" value={session.terminal?.place} />
        <Fact label="Model" value={session.model} />
        <Fact label="Context" value={contextOf(session)?.long} />
        <Fact label="Used" value={[tokensOf(usage), costOf(usage)].filter(Boolean).join(', ')} />
        <Fact
          label="Lines"
          value={
            lines && `${wholeNumber(lines.added)} added, ${wholeNumber(lines.removed)} removed`
          }
        />
        <Fact label="Still running" value={session.stillRunning?.join(', ')} />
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
        {turn && (
          <>
            <a href={inboxUrl({ request: turn.key })}>Review the turn</a>
            <button type="button" class="quiet small" onClick={() => call('dismissTurn', turn.key)}>
              Done
            </button>
          </>
        )}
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
