import type { Page } from '@playwright/test';
import {
  button,
  card,
  expect,
  expectAccessible,
  openSession,
  streamed,
  test,
} from './support/fixtures';
import { DATABASE, edit, TARGETS, TICKET_FORM } from './support/requests';
import { ScriptedInbox } from './support/scripted-inbox';
import { uglyBoard } from './support/ugly-board';

/** The largest popup that Chrome allows, at 200% zoom, and the narrowest side panel. */
const SMALL_WINDOWS = [
  { width: 400, height: 300 },
  { width: 320, height: 700 },
];

async function expectFits(page: Page): Promise<void> {
  const overflowing = () =>
    page.evaluate(() =>
      [...document.querySelectorAll('main *, header *, footer *')]
        .filter(
          (element) =>
            element.getBoundingClientRect().right > innerWidth + 1 && !element.closest('.one-line'),
        )
        .map(({ outerHTML }) => outerHTML.slice(0, 100)),
    );
  // The popup lays itself out again only after the resize event.
  for (const size of SMALL_WINDOWS) {
    await page.setViewportSize(size);
    await expect.poll(overflowing).toEqual([]);
  }
}

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing, and all fits at 200% zoom and at 320 px (${colorScheme})`, async ({
    extension,
    talos,
    noorden,
  }) => {
    const popup = await extension.open('/popup.html');
    const check = async (page = popup) => {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('[aria-disabled=true]')).toHaveCount(0);
      await expectAccessible(page);
      await expectFits(page);
      await page.setViewportSize({ width: 800, height: 580 });
    };
    await expect(popup.getByText('Nothing waiting')).toBeVisible();
    await check();

    const ended = await streamed(talos.start('Ended'));
    const session = talos.start(`Unbroken${'x'.repeat(150)}`, { branch: 'b'.repeat(120) });
    session.say('Nearly there.');
    session.question(DATABASE, TARGETS);
    session.elicit(TICKET_FORM);
    session.plan('# Plan\n\n- one\n\n| a |\n|-|\n| 1 |');
    session.approval({ ...edit('a.ts', 'a\n', 'b\u200B\n'), segreto: { percorso: 'a.ts' } });
    talos.start('Plain', { parent: session }).approval('make');
    talos.start('Dangerous').approval('git push --force');
    noorden.askCustomTool(noorden.addSession(), 'quote');
    await extension.configure([
      talos.connection,
      { ...noorden.connection, options: { alwaysTools: 'quote' } },
      { ...noorden.connection, id: 'refused', name: 'Refused', secret: 'wrong' },
    ]);
    await expect(popup.getByRole('article')).toHaveCount(7);
    await expect(popup.getByRole('table')).toBeVisible();
    await expect(card(popup, 'Plain').getByRole('heading')).toHaveText(/^Unbrokenx+… › Plain$/);
    ended.fail('The model said 401.');
    await expect(popup.getByRole('region', { name: 'Ended' })).toBeVisible();
    await button(card(popup, 'Dangerous'), 'Context').click();
    await button(card(popup, 'Dangerous'), 'More choices').click();
    await check();

    await popup.getByRole('checkbox', { name: 'Select for a batch' }).check();
    await button(popup, 'Review together').click();
    await expect(button(popup, 'Allow all 1')).toBeEnabled();
    await check();
    await button(popup, 'Allow all 1').click();
    await expect(popup.getByRole('dialog')).toContainText('Allowed 1 of 1');
    await button(popup, 'Close').click();

    await openSession(popup, 'Unbroken');
    await check();
    await popup.getByRole('tab', { name: 'History' }).click();
    await expect(popup.getByRole('listitem')).toHaveCount(1);
    await check();
    await button(popup, 'Keys').click();
    await expect(popup.getByRole('dialog')).toBeVisible();
    await check();

    const board = await ScriptedInbox.open(extension, []);
    await board.update(uglyBoard());
    await board.page.getByRole('tab', { name: 'Sessions' }).click();
    await expect(board.page.getByRole('listitem')).toHaveCount(12);
    await check(board.page);

    const options = await extension.open('/options.html');
    await button(options, 'Add OpenCode').click();
    await options.getByText('Advanced').click();
    await check(options);
  });
}
