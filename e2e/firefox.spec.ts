import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import puppeteer from 'puppeteer-core';
import { findOnPath } from './support/chromium';
import { DESKTOP_PROGRAMS, startDesktop } from './support/desktop';
import { expect, needs, test } from './support/fixtures';

const BUILD = resolve('.output/firefox-mv3');
const FIREFOX = findOnPath('firefox') ? 'firefox' : 'firefox-esr';

test('the Firefox build passes addons-linter, with one remark on Preact', () => {
  const report = JSON.parse(
    execFileSync('npx', ['addons-linter', '--output=json', BUILD], { encoding: 'utf8' }),
  );
  // That is its `dangerouslySetInnerHTML`, which nothing here uses.
  expect([...report.errors, ...report.warnings, ...report.notices]).toMatchObject([
    { code: 'UNSAFE_VAR_ASSIGNMENT' },
  ]);
});

test('Firefox badges, notifies and answers a TALOS approval', async ({ talosServer: talos }) => {
  needs(FIREFOX, ...DESKTOP_PROGRAMS);
  const desktop = await startDesktop();
  const { id } = JSON.parse(readFileSync(`${BUILD}/manifest.json`, 'utf8'))
    .browser_specific_settings.gecko;
  const uuid = randomUUID();
  const firefox = await puppeteer.launch({
    browser: 'firefox',
    headless: false,
    env: desktop.env,
    executablePath: findOnPath(FIREFOX),
    // Lets the test open the extension's pages, in this throwaway profile.
    args: ['--remote-allow-system-access'],
    extraPrefsFirefox: { 'extensions.webextensions.uuids': JSON.stringify({ [id]: uuid }) },
  });
  try {
    await firefox.installExtension(BUILD);
    await (await firefox.newPage()).goto(talos.signInLink());
    const page = await firefox.newPage();
    // Firefox never reports the end of this navigation.
    void page.goto(`moz-extension://${uuid}/options.html`).catch(() => {});
    const press = (label: string, inPopup = false) =>
      expect(async () => {
        const pressed = await page.evaluate(
          (label, inPopup) => {
            const view = inPopup ? chrome.extension.getViews({ type: 'popup' })[0] : window;
            const buttons = [
              ...view.document.querySelectorAll<HTMLElement>('button:not([aria-disabled=true])'),
            ];
            const button = buttons.find(({ textContent }) => textContent === label);
            button?.click();
            return Boolean(button);
          },
          label,
          inPopup,
        );
        expect(pressed, label).toBe(true);
      }).toPass({ timeout: 30_000 });
    const badge = () => page.evaluate(() => chrome.action.getBadgeText({}));

    await press('Connect');
    const wait = talos.start('On Firefox').approval('npm test');
    await expect.poll(badge).toBe('1');
    await expect.poll(desktop.shown).toBe(1);
    await page.evaluate(() => chrome.action.openPopup());
    await press('Allow once', true);
    expect(await wait.outcome).toMatchObject({ approvato: true });
    await expect.poll(badge).toBe('');
  } finally {
    await firefox.close();
    desktop.close();
  }
});
