import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { isActive } from '@/lib/model/session';
import { count } from '@/lib/model/text';

/** "Nothing waiting" is said only when every server can be seen. */
function wordsFor({
  connections,
  sessions,
  settingsProblem,
}: InboxClient): [title: string, advice: string] {
  const states = new Set(connections.value.map(({ status }) => status.state));
  if (states.has('offline') || states.has('reconnecting') || settingsProblem.value) {
    return [
      'No request known',
      'An agent may be waiting where it cannot be seen. The count recovers by itself once that is mended.',
    ];
  }
  if (states.size === 0)
    return [
      'Connect a server',
      'Add the server that runs your agents. Whatever they wait for then shows here.',
    ];
  if (states.has('connecting')) return ['Connecting…', 'Asking your servers what waits.'];
  if (!states.has('online'))
    return ['Paused', 'Every connection is paused. Resume one in Settings.'];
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
