import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { findOnPath } from './chromium';
import { DESKTOP_PROGRAMS, startDesktop } from './desktop';
import { test as base, expect, needs } from './fixtures';

export const FIREFOX_BUILD = resolve('.output/firefox-mv3');
const PROGRAM = findOnPath('firefox') ? 'firefox' : 'firefox-esr';

/** Runs in the options page. Returns whether the button was there, and ready. */
async function click(pattern: string, inPopup: boolean): Promise<boolean> {
  const view = inPopup ? chrome.extension.getViews({ type: 'popup' })[0] : window;
  if (!view) return false;
  // Firefox sizes a popup late, and a card says that it has moved only at the next frame.
  for (let frames = inPopup ? 2 : 0; frames > 0; frames--)
    await new Promise((resolve) => view.requestAnimationFrame(resolve));
  const buttons = view.document.querySelectorAll<HTMLElement>('button:not([aria-disabled=true])');
  const button = [...buttons].find(({ ariaLabel, textContent }) =>
    new RegExp(pattern).test(ariaLabel ?? textContent),
  );
  button?.click();
  return Boolean(button);
}

/** The built extension in a real Firefox, driven from its options page. */
class Firefox {
  constructor(
    readonly browser: Browser,
    readonly options: Page,
    readonly desktop: Awaited<ReturnType<typeof startDesktop>>,
  ) {}

  badge(): Promise<string> {
    return this.options.evaluate(() => chrome.action.getBadgeText({}));
  }

  openPopup(): Promise<void> {
    return this.options.evaluate(() => chrome.action.openPopup());
  }

  /** Presses a button of the options page once it is there. */
  press(label: string): Promise<void> {
    return expect(async () => {
      expect(await this.options.evaluate(click, `^${label}$`, false), label).toBe(true);
    }).toPass({ timeout: 30_000 });
  }

  /** Presses a button of the popup once, when it says that it is ready. */
  async pressInPopup(name: RegExp): Promise<void> {
    await expect
      .poll(() => this.options.evaluate(click, name.source, true), { timeout: 45_000 })
      .toBe(true);
  }

  /** Answers the one request in the popup. */
  async answer(label: string): Promise<void> {
    await this.pressInPopup(new RegExp(`^${label}$`));
    await expect.poll(() => this.badge()).toBe('');
  }

  /** Types into a text box of the options page, and presses Enter. Only real keys may ask for a permission. */
  async submit(label: string, text: string): Promise<void> {
    const focus = (label: string): boolean => {
      const box = document.querySelector<HTMLInputElement>(`input[aria-label="${label}"]`);
      box?.focus();
      return Boolean(box);
    };
    await expect(async () => {
      expect(await this.options.evaluate(focus, label), label).toBe(true);
    }).toPass({ timeout: 30_000 });
    await this.options.keyboard.type(text);
    await this.options.keyboard.press('Enter');
  }
}

export const test = base.extend<{ firefox: Firefox }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async firefox({}, use) {
    needs(PROGRAM, ...DESKTOP_PROGRAMS);
    const desktop = await startDesktop();
    const { id } = JSON.parse(readFileSync(`${FIREFOX_BUILD}/manifest.json`, 'utf8'))
      .browser_specific_settings.gecko;
    const uuid = randomUUID();
    const browser = await puppeteer.launch({
      browser: 'firefox',
      headless: false,
      env: desktop.env,
      executablePath: findOnPath(PROGRAM),
      // Lets the test open the extension's pages, in this throwaway profile.
      args: ['--remote-allow-system-access'],
      extraPrefsFirefox: { 'extensions.webextensions.uuids': JSON.stringify({ [id]: uuid }) },
    });
    try {
      await browser.installExtension(FIREFOX_BUILD);
      const options = await browser.newPage();
      // Firefox never reports the end of this navigation.
      void options.goto(`moz-extension://${uuid}/options.html`).catch(() => {});
      await use(new Firefox(browser, options, desktop));
    } finally {
      await browser.close();
      desktop.close();
    }
  },
});
