import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import type { TalosSession } from '../servers/talos/session';
import { findOnPath } from './chromium';
import { Extension } from './extension';
import { type Noorden, startNoorden, startTalos, type Talos } from './servers';

export { expect };

interface Fixtures {
  /** Freshly installed, with no connection and no page open. */
  extension: Extension;
  /** Running, but neither signed in to nor connected. */
  talosServer: Talos;
  /** Signed in to in `tab`, connected, and in sight. */
  talos: Talos & { tab: Page };
  /** Running, and not connected. */
  noorden: Noorden;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async extension({}, use) {
    const extension = await Extension.launch();
    await extension.closeOptions();
    await use(extension);
    await extension.close();
    expect(extension.pageErrors).toEqual([]);
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  async talosServer({}, use) {
    const talos = await startTalos();
    await use(talos);
    await talos.close();
    expect(talos.violations).toEqual([]);
  },

  async talos({ extension, talosServer }, use) {
    const tab = await extension.open(talosServer.signInLink());
    await extension.configure([talosServer.connection]);
    await expect.poll(() => extension.tooltip()).toContain('Nothing waiting');
    await use(Object.assign(talosServer, { tab }));
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  async noorden({}, use) {
    const noorden = await startNoorden();
    await use(noorden);
    await noorden.close();
  },
});

/** Skips a test whose programs are not installed. In CI on Linux, which installs them, that is a failure. */
export function needs(...programs: string[]): void {
  const missing = programs.filter((program) => !findOnPath(program)).join(', ');
  if (process.env.CI && process.platform === 'linux')
    expect(missing, 'programs to install').toBe('');
  if (missing) console.warn(`Skipped “${test.info().title}”: ${missing} not found.`);
  test.skip(Boolean(missing));
}

export function card(page: Page, session: string): Locator {
  return page.getByRole('article', { name: session });
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole('button', { name, exact: true });
}

/** Opens a card's folds and scrolls through it, as a person does before a yes. */
export async function readThrough(asking: Locator): Promise<void> {
  await asking.scrollIntoViewIfNeeded();
  await expect(asking.locator('[data-loading]')).toHaveCount(0);
  await asking.evaluate(async (card) => {
    const frame = () => new Promise(requestAnimationFrame);
    const nextFold = () => card.querySelector<HTMLElement>('.gap:not(.harmless)');
    for (let fold = nextFold(); fold; fold = nextFold()) {
      fold.click();
      await frame();
    }
    const main = card.closest('main') as HTMLElement;
    const left = () => card.getBoundingClientRect().bottom - main.getBoundingClientRect().bottom;
    card.scrollIntoView({ block: card.clientHeight > main.clientHeight ? 'start' : 'nearest' });
    for (await frame(); left() > 1; await frame()) main.scrollBy(0, main.clientHeight / 3);
    await frame();
  });
}

/** Reads a card, waits until its button says that it is ready, and presses that once. */
export async function press(asking: Locator, label: string): Promise<void> {
  await readThrough(asking);
  await expect(button(asking, label)).toBeEnabled();
  await button(asking, label).click();
}

/** Presses once, and waits until the card has gone. A lost press fails the test. */
export async function answer(asking: Locator, label: string): Promise<void> {
  const element = await asking.elementHandle();
  await press(asking, label);
  await expect.poll(() => element?.isHidden(), `the card goes at “${label}”`).toBe(true);
}

/** Resolves to the session once the extension streams it. */
export async function streamed(session: TalosSession): Promise<TalosSession> {
  await expect.poll(() => session.journal.outlets.length, { intervals: [25] }).toBe(1);
  return session;
}

export async function expectAccessible(page: Page): Promise<void> {
  // A control in mid-fade has a contrast that it will not keep.
  await page.evaluate(() =>
    Promise.allSettled(document.getAnimations().map(({ finished }) => finished)),
  );
  // Otherwise axe opens a page of its own, which closes the popup.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}

/** Goes to the Sessions view, and unfolds one session. */
export async function openSession(popup: Page, title: string): Promise<void> {
  await popup.getByRole('tab', { name: 'Sessions' }).click();
  await popup.getByRole('button', { name: title }).click();
}

/** Waits until the focused card takes answers. */
export async function steady(popup: Page): Promise<void> {
  await expect(popup.locator(':is(article, .batch):focus-within [data-role=accept]')).toBeEnabled();
}
