import { type Browser, browser } from 'wxt/browser';
import type { Alert } from '@/lib/inbox/alerts/alert-text';
import type { Notifier } from '@/lib/inbox/alerts/notifier';
import { spellOutHidden } from '@/lib/model/hidden-characters';
import { announceOnce } from '@/lib/storage/announced';
import { TEST_NOTIFICATION_ID } from '../background-calls';
import { playSound } from './sound';

function optionsFor({
  title,
  message,
  context,
  buttons,
  sticky,
  sound,
}: Alert): Browser.notifications.NotificationCreateOptions {
  const iconUrl = browser.runtime.getURL('/icon/128.png');
  const basic = {
    type: 'basic',
    iconUrl,
    title: spellOutHidden(title),
    message: spellOutHidden(message),
  } as const;
  // Firefox throws on each of the other options.
  if (import.meta.env.FIREFOX) return basic;
  const extras = {
    contextMessage: spellOutHidden(context ?? ''),
    buttons: buttons.map((button) => ({ title: button.title })),
    requireInteraction: sticky,
    silent: sound !== undefined,
  };
  return { ...basic, ...extras };
}

// In order, so that a clear cannot overtake the alert that it is meant for.
let queue: Promise<unknown> = Promise.resolve();

function enqueue(action: () => Promise<unknown>): void {
  queue = queue.then(action).catch((error) => console.warn('A notification failed.', error));
}

async function show(id: string, alert: Alert): Promise<void> {
  if (alert.sound) playSound(alert.sound);
  // A notification that replaces another in place does not pop up again.
  await browser.notifications.clear(id);
  await browser.notifications.create(id, optionsFor(alert));
}

export const notifier: Notifier = {
  show: (id, alert) =>
    enqueue(() => (alert.isOnce ? announceOnce(id, () => show(id, alert)) : show(id, alert))),
  update(id, alert) {
    // Firefox cannot update, and has no buttons to take back.
    if (!import.meta.env.FIREFOX)
      enqueue(() => browser.notifications.update(id, optionsFor(alert)));
  },
  clear: (id) => enqueue(() => browser.notifications.clear(id)),
};

/** Sticky like a real request, because macOS sends sticky notifications through another channel. */
const TEST_ALERT: Alert = {
  title: 'Test request',
  message: 'This is only a test, and no agent is waiting. Click to confirm that it reached you.',
  buttons: [{ title: 'It reached me' }],
  sticky: true,
};

/** Resolves to what went wrong, or null. */
export function sendTestNotification(): Promise<string | null> {
  return show(TEST_NOTIFICATION_ID, TEST_ALERT).then(
    () => null,
    (error: Error) => `The browser could not show a notification: ${error.message}`,
  );
}

/** The test is no request, so a click leads back to the page that sent it and not to the inbox. */
export async function dismissTestNotification(): Promise<void> {
  await browser.notifications.clear(TEST_NOTIFICATION_ID);
  await browser.runtime.openOptionsPage();
}
