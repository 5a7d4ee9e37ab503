import type { JSX } from 'preact';
import { inboxUrl, inspectorUrl } from '@/lib/browser/page/links';
import { type RequestSource, sessionKey } from '@/lib/model/inbox';
import type { SessionRef } from '@/lib/model/session';
import { VisibleText } from '../content/visible-text';
import { WebLink } from '../ui/web-link';

interface Props {
  source: RequestSource;
  session: SessionRef & { isSessionGone?: boolean };
}

/** What led to a request, and the links to the rest of its session. */
export function CardContext({ source, session }: Props): JSX.Element {
  const { prompt, lastMessage, recentCalls = [] } = source;
  return (
    <div class="context stack" data-optional>
      {prompt && <Quote label="You asked" text={prompt} />}
      {lastMessage && <Quote label="The agent said" text={lastMessage} />}
      {recentCalls.length > 0 && (
        <div>
          <p class="hint">Its last tool calls</p>
          <ol class="plain-list">
            {recentCalls.map(({ tool, target = '' }, index) => (
              <li key={index}>
                <code>
                  <b>
                    <VisibleText text={tool} />
                  </b>{' '}
                  <VisibleText code text={target} />
                </code>
              </li>
            ))}
          </ol>
        </div>
      )}
      {!prompt && !lastMessage && recentCalls.length === 0 && (
        <p class="muted">Nothing is known of what led to this.</p>
      )}
      <SessionLinks source={source} session={session} />
    </div>
  );
}

function Quote({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div>
      <p class="hint">{label}</p>
      <p class="prose" dir="auto">
        <VisibleText text={text} />
      </p>
    </div>
  );
}

export function SessionLinks({ source, session }: Props): JSX.Element {
  return (
    <p class="links row hint">
      {!session.isSessionGone && (
        <a href={inboxUrl({ session: sessionKey(session) })} target="_blank" rel="noreferrer">
          Show session
        </a>
      )}
      <a href={inspectorUrl(session)} target="_blank" rel="noreferrer">
        Inspect
      </a>
      {source.url && <WebLink href={source.url}>Open {source.agent ?? source.server}</WebLink>}
    </p>
  );
}
