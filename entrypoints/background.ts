import { browser } from 'wxt/browser';
import { defineBackground } from 'wxt/utils/define-background';
import { type BackgroundCall, TEST_NOTIFICATION_ID } from '@/lib/browser/background-calls';
import { openInbox, openInboxWindow } from '@/lib/browser/open-inbox';
import { INBOX_PORT } from '@/lib/browser/protocol';
import { handleCall } from '@/lib/browser/worker/calls';
import { dismissTestNotification } from '@/lib/browser/worker/notifications';
import { isOwnPage, Pages } from '@/lib/browser/worker/pages';
import { applySettings, startCompanion } from '@/lib/browser/worker/start-companion';
import { eraseAbandonedDrafts } from '@/lib/storage/drafts';
import { onSettingsChange, readSettings, restrictStorageAccess } from '@/lib/storage/settings';

export default defineBackground({
  // As a module, the worker shares its chunks with the pages instead of bundling its own copies.
  type: 'module',

  // Every listener is added before the first `await`, or the event that woke us would be lost.
  main(): void {
    void restrictStorageAccess();
    const pages = new Pages();
    const ready = startCompanion(pages);

    async function reconfigure(): Promise<void> {
      const companion = await ready;
      await applySettings(companion);
      companion.stayAwake();
    }

    async function showRequest(notificationId: string): Promise<void> {
      if (notificationId === TEST_NOTIFICATION_ID) return dismissTestNotification();
      const companion = await ready;
      const { alerts, turnAlerts } = companion;
      pages.reveal(alerts.target(notificationId) ?? turnAlerts.target(notificationId));
      if (pages.audience().seesRequests) pages.publish(companion);
      else await openInbox();
    }

    onSettingsChange(reconfigure);
    browser.permissions.onAdded.addListener(reconfigure);
    browser.permissions.onRemoved.addListener(reconfigure);
    browser.alarms.onAlarm.addListener(async () => (await ready).inbox.refresh());
    browser.commands.onCommand.addListener(openInboxWindow);
    browser.runtime.onStartup.addListener(eraseAbandonedDrafts);
    browser.runtime.onInstalled.addListener(async ({ reason }) => {
      // An extension that is loaded from the command line is installed anew at each start.
      if (reason === 'install' && (await readSettings()).settings.connections.length === 0)
        await browser.runtime.openOptionsPage();
    });

    browser.runtime.onConnect.addListener((port) => {
      if (port.name === INBOX_PORT && isOwnPage(port.sender)) pages.welcome(port, ready);
      else port.disconnect();
    });
    browser.runtime.onMessage.addListener(async (call: BackgroundCall, sender) => {
      if (!isOwnPage(sender)) throw new Error('Only the extension’s own pages may call it.');
      return handleCall(await ready, call);
    });

    browser.notifications.onClicked.addListener(showRequest);
    browser.notifications.onButtonClicked.addListener(async (id, button) => {
      if (!(await (await ready).pressButton(id, button))) await showRequest(id);
    });
  },
});
