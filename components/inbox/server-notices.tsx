import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import { call, type InboxClient } from '@/lib/browser/inbox-client';

/** Each server that cannot be seen, and what to do about it. */
export function ServerNotices({ inbox }: { inbox: InboxClient }): JSX.Element {
  return (
    <>
      {inbox.settingsProblem.value && <p class="notice danger">{inbox.settingsProblem.value}</p>}
      {inbox.connections.value.map(
        ({ id, name, sight, alarming }) =>
          'problem' in sight && (
            <p key={id} class={alarming ? 'notice caution' : 'notice'}>
              <b>
                {sight.state === 'reconnecting' ? 'Reconnecting to' : 'Cannot see'}{' '}
                <bdi>{name}</bdi>.
              </b>{' '}
              {sight.problem.message}{' '}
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
