import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import { call, type InboxClient } from '@/lib/browser/page/inbox-client';

/** Each server that cannot be seen, and what to do about it. */
export function ServerNotices({ inbox }: { inbox: InboxClient }): JSX.Element {
  return (
    <>
      {inbox.settingsProblem.value && <p class="notice danger">{inbox.settingsProblem.value}</p>}
      {inbox.connections.value.map(
        ({ id, name, status, alarming }) =>
          'problem' in status && (
            <p key={id} class={alarming ? 'notice caution' : 'notice'}>
              <b>
                {status.state === 'reconnecting' ? 'Reconnecting to' : 'Cannot see'}{' '}
                <bdi>{name}</bdi>.
              </b>{' '}
              {status.problem.message}{' '}
              <button type="button" class="quiet small" onClick={() => call('refresh')}>
                Check now
              </button>
              <button
                type="button"
                class="quiet small"
                onClick={() => browser.runtime.openOptionsPage()}
              >
                Edit
              </button>
            </p>
          ),
      )}
    </>
  );
}
