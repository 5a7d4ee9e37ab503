import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import type { ConnectionView } from '@/lib/model/inbox';
import { isActive } from '@/lib/model/session';
import { count } from '@/lib/model/text';

/** A sentence for each server that is not being watched yet, or for now, though nothing is wrong. */
function notWatched(connections: ConnectionView[]): string {
  return connections
    .flatMap(({ name, status: { state } }) => {
      if (state === 'paused') return `${name} is paused, so its requests are not shown.`;
      return state === 'connecting' ? `${name} is still being asked what waits.` : [];
    })
    .join(' ');
}

/** "Nothing waiting" is said only when every server is online. */
function wordsFor({
  connections,
  sessions,
  settingsProblem,
}: InboxClient): [title: string, advice: string] {
  const states = new Set(connections.value.map(({ status }) => status.state));
  const unwatched = notWatched(connections.value);
  if (states.has('offline') || states.has('reconnecting') || settingsProblem.value) {
    const advice = 'An agent may be waiting on a server that is not connected.';
    return ['No request known', `${advice} ${unwatched}`];
  }
  if (states.size === 0)
    return [
      'Connect a server',
      'Add the server that runs your agents. Whatever they wait for then shows here.',
    ];
  if (states.has('connecting')) return ['Connecting…', unwatched];
  if (states.has('paused'))
    return [states.size > 1 ? 'No request known' : 'Paused', `${unwatched} Resume in Settings.`];
  const running = sessions.value?.filter(({ session }) => isActive(session.state)).length;
  const atWork = running ? `${count(running, 'session')} at work. ` : '';
  return [
    'Nothing waiting',
    `${atWork}You can look away: the badge shows when an agent needs you.`,
  ];
}

export function EmptyInbox({ inbox }: { inbox: InboxClient }): JSX.Element {
  const [title, advice] = wordsFor(inbox);
  return (
    <div class="empty stack" tabIndex={-1}>
      <img src="/icon/128.png" alt="" width={48} height={48} />
      <h2>{title}</h2>
      <p class="muted">{advice}</p>
      {inbox.connections.value.length === 0 && (
        <button type="button" class="primary" onClick={() => browser.runtime.openOptionsPage()}>
          Add a connection
        </button>
      )}
    </div>
  );
}

/** Follows the last card, to say that there may be more. */
export function NotWatched({ inbox }: { inbox: InboxClient }): JSX.Element | null {
  const text = notWatched(inbox.connections.value);
  return text ? <p class="not-watched hint">{text}</p> : null;
}
