import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Browser, browser } from 'wxt/browser';
import { call } from '@/lib/browser/page/inbox-client';
import { Section } from './fields';

const SENT =
  'Sent. If nothing appeared, allow this browser’s notifications in your system’s settings, and check Do Not Disturb.';

function editShortcuts(): void {
  if (import.meta.env.FIREFOX) {
    void (
      browser.commands as unknown as { openShortcutSettings(): Promise<void> }
    ).openShortcutSettings();
  } else void browser.tabs.create({ url: 'chrome://extensions/shortcuts' });
}

export function GettingStarted(): JSX.Element {
  const [pinned, setPinned] = useState(false);
  const [commands, setCommands] = useState<Browser.commands.Command[]>([]);
  const [tested, setTested] = useState<string>();

  useEffect(() => {
    function read(): void {
      void browser.action.getUserSettings().then(({ isOnToolbar }) => setPinned(isOnToolbar));
      void browser.commands.getAll().then(setCommands);
    }
    read();
    addEventListener('focus', read);
    return () => removeEventListener('focus', read);
  }, []);

  return (
    <Section title="Make sure you are told">
      <ul class="plain-list box ruled">
        <li>
          <b>Pin the icon.</b>{' '}
          {pinned ? (
            <span class="tag good">Pinned</span>
          ) : (
            'Open the toolbar’s extensions menu (the puzzle piece) and pin Session Companion, or its badge stays hidden.'
          )}
        </li>
        <li class="stack tight">
          <div class="row spread">
            <b>Check that notifications reach you.</b>
            <button
              type="button"
              onClick={async () => setTested((await call('sendTestNotification')) ?? SENT)}
            >
              Send a test notification
            </button>
          </div>
          <p role="status" class="muted">
            {tested}
          </p>
        </li>
        <li>
          <b>Keep the browser running.</b> Alerts stop when it quits.
        </li>
        <li class="row spread">
          <dl class="facts">
            {commands.map(({ name, description, shortcut }) => (
              <div key={name}>
                <dt>{shortcut ? <kbd>{shortcut}</kbd> : 'No shortcut'}</dt>
                <dd>{name === '_execute_action' ? 'Open the popup' : description}</dd>
              </div>
            ))}
          </dl>
          <button type="button" onClick={editShortcuts}>
            Change shortcuts
          </button>
        </li>
      </ul>
    </Section>
  );
}
