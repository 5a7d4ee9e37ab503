import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Browser, browser } from 'wxt/browser';
import { Section } from './fields';
import { TestRequest } from './setup/test-request';

function editShortcuts(): void {
  if (import.meta.env.FIREFOX) {
    void (
      browser.commands as unknown as { openShortcutSettings(): Promise<void> }
    ).openShortcutSettings();
  } else void browser.tabs.create({ url: 'chrome://extensions/shortcuts' });
}

export function BrowserSettings(): JSX.Element {
  const [pinned, setPinned] = useState(false);
  const [commands, setCommands] = useState<Browser.commands.Command[]>([]);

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
    <Section title="This browser">
      <ul class="plain-list box ruled">
        <li>
          <b>Pin the icon.</b>{' '}
          {pinned ? (
            <span class="tag good">Pinned</span>
          ) : (
            'Open the toolbar’s extensions menu (the puzzle piece) and pin Session Companion, or its badge stays hidden.'
          )}
        </li>
        <li class="row spread">
          <b>Check that notifications reach you.</b>
          <TestRequest label="Send a test notification" />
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
