import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type BrowserContext,
  chromium,
  expect,
  type FrameLocator,
  type Page,
  type Worker,
} from '@playwright/test';
import type { Browser } from 'wxt/browser';
import { CHROME_BUILD, chromiumPath, extensionArgs } from './chromium';

declare global {
  const chrome: typeof Browser;
}

// Without this, Playwright lists neither the action popup nor the developer tools.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = '1';

const DISABLED_FEATURES = [
  // The browser's own toolbar pages and spare process take a third of each start.
  ...['InitialWebUI', 'WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup'],
  ...['WebUIReloadButton', 'PreloadTopChromeWebUI', 'SpareRendererForSitePerProcess'],
  // This list replaces Playwright's, so it repeats what the tests rely on.
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'MediaRouter', 'OptimizationHints'],
  ...['NetworkTimeServiceQuerying', 'AimEnabled', 'PreconnectToSearch', 'LensOverlay'],
  ...['PaintHolding', 'DestroyProfileOnBrowserClose', 'AvoidUnnecessaryBeforeUnloadCheckSync'],
  ...['ThirdPartyStoragePartitioning', 'SkipListAccountsWithoutGaiaCookies'],
];

export interface StoredConnection {
  id: string;
  kind: string;
  name: string;
  url: string;
  secret?: string;
  [setting: string]: unknown;
}

type Alert = Browser.notifications.NotificationCreateOptions;

type LaunchOptions = Parameters<typeof chromium.launchPersistentContext>[1] & {
  folder?: string;
  /** A profile folder to use again. By default it is a throwaway one. */
  profile?: string;
};

/** The built extension in a real Chromium. */
export class Extension {
  readonly pageErrors: Error[] = [];

  private constructor(
    readonly context: BrowserContext,
    readonly worker: Worker,
    /** A page of the extension that runs none of its code: it reads state without waking the worker. */
    readonly probe: Page,
  ) {
    context.on('weberror', (error) => {
      if (error.page()?.url().startsWith('chrome-extension:')) this.pageErrors.push(error.error());
    });
  }

  static async launch({
    folder = CHROME_BUILD,
    profile = '',
    args = [],
    ...options
  }: LaunchOptions = {}): Promise<Extension> {
    const isNewInstall =
      !profile || (folder === CHROME_BUILD && !existsSync(join(profile, 'Default')));
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: chromiumPath(),
      viewport: null,
      args: [
        ...extensionArgs(folder),
        '--window-size=1280,900',
        '--screen-info={1600x1200}',
        `--disable-features=${DISABLED_FEATURES}`,
        ...args,
      ],
      ...options,
    });
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
    // It would otherwise open in the middle of a test, and close the popup.
    const hasOptions = (): boolean =>
      context.pages().some((page) => page.url().endsWith('/options.html'));
    if (isNewInstall)
      await expect.poll(hasOptions, { timeout: 30_000, intervals: [20] }).toBe(true);
    const probe = await context.newPage();
    await probe.goto(new URL('/manifest.json', worker.url()).href);
    return new Extension(context, worker, probe);
  }

  url(path: string): string {
    return new URL(path, this.worker.url()).href;
  }

  async open(url: string): Promise<Page> {
    const page = await this.context.newPage();
    await page.goto(url.startsWith('/') ? this.url(url) : url);
    return page;
  }

  async closeOptions(): Promise<void> {
    for (const page of this.context.pages())
      if (page.url().endsWith('/options.html')) await page.close();
  }

  store(items: object): Promise<void> {
    return this.probe.evaluate((values) => chrome.storage.local.set(values), items);
  }

  stored(): Promise<Record<string, unknown>> {
    return this.probe.evaluate(() => chrome.storage.local.get(null));
  }

  configure(connections: StoredConnection[], settings: object = {}): Promise<void> {
    return this.store({
      settings: {
        version: 1,
        connections: connections.map(({ secret: _, ...rest }) => rest),
        ...settings,
      },
      secrets: Object.fromEntries(
        connections.flatMap(({ id, secret }) => (secret ? [[id, secret]] : [])),
      ),
    });
  }

  badge(): Promise<string> {
    return this.probe.evaluate(() => chrome.action.getBadgeText({}));
  }

  async expectBadge(text: string, timeout = 15_000): Promise<void> {
    await expect.poll(() => this.badge(), { timeout, intervals: [25] }).toBe(text);
  }

  tooltip(): Promise<string> {
    return this.probe.evaluate(() => chrome.action.getTitle({}));
  }

  /** The ids of the notifications on show. */
  async notifications(): Promise<string[]> {
    return Object.keys(await this.probe.evaluate(() => chrome.notifications.getAll())).sort();
  }

  /** Records what this life of the worker shows from now on, however briefly. */
  async recordCalls(): Promise<{ badges(): Promise<string[]>; alerts(): Promise<Alert[]> }> {
    const record = await this.worker.evaluateHandle(() => {
      const calls = { badges: [] as string[], alerts: [] as unknown[] };
      const { setBadgeText } = chrome.action;
      const { create } = chrome.notifications;
      Object.assign(chrome.action, {
        setBadgeText(details: { text: string }) {
          calls.badges.push(details.text);
          return setBadgeText(details);
        },
      });
      Object.assign(chrome.notifications, {
        create(id: string, options: never) {
          calls.alerts.push(options);
          return create(id, options);
        },
      });
      return calls;
    });
    return {
      badges: () => record.evaluate(({ badges }) => badges),
      alerts: () => record.evaluate(({ alerts }) => alerts as Alert[]),
    };
  }

  /** The real action popup. */
  async openPopup(): Promise<Page> {
    const [popup] = await Promise.all([
      this.context.waitForEvent('page'),
      this.probe.evaluate(() => chrome.action.openPopup()),
    ]);
    return popup;
  }

  /** The real devtools panel, in the developer tools of a new tab. */
  async openPanel(): Promise<{ devtools: Page; panel: FrameLocator }> {
    const tab = await this.context.newCDPSession(await this.context.newPage());
    const { targetId } = (await tab.send('Target.getTargetInfo')).targetInfo;
    const browser = await this.context.browser()?.newBrowserCDPSession();
    const [devtools] = await Promise.all([
      this.context.waitForEvent('page'),
      browser?.send('Target.openDevTools', { targetId }),
    ]);
    const panel = devtools.frameLocator('iframe[src*="panel.html"]');
    const id = `chrome-extension://${new URL(this.worker.url()).host}Events`;
    // Showing a panel does nothing until it has been registered.
    await expect(async () => {
      await devtools.evaluate(
        `import('./ui/legacy/legacy.js').then((ui) => ui.InspectorView.InspectorView.instance().showPanel('${id}'))`,
      );
      await expect(panel.getByLabel('Session', { exact: true })).toBeVisible({ timeout: 500 });
    }).toPass({ timeout: 30_000 });
    return { devtools, panel };
  }

  async killWorker(): Promise<void> {
    const session = await this.context.newCDPSession(this.probe);
    await session.send('ServiceWorker.enable');
    await session.send('ServiceWorker.stopAllWorkers');
    await session.detach();
  }

  /** Does at once what the alarm would within half a minute. */
  async wakeWorker(): Promise<void> {
    await expect(() =>
      this.probe.evaluate(() => chrome.runtime.sendMessage({ name: 'refresh', args: [] })),
    ).toPass({
      timeout: 15_000,
    });
  }

  close(): Promise<void> {
    return this.context.close();
  }
}
