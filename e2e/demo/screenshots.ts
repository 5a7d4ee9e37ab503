import { expect, type Page } from '@playwright/test';
import { REQUESTS, reviewCoupons, startDemo } from './start-demo';
import { makeStorePictures } from './store-pictures';

/** Makes the manual's pictures from the real extension and the demo's agents. */
async function shoot(page: Page, name: string, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.mouse.move(0, 0);
  await expect(page.locator('[aria-disabled=true], [data-loading]')).toHaveCount(0);
  await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
}

const { extension } = await startDemo({
  args: ['--force-device-scale-factor=2', '--screen-info={3200x2400}', '--window-size=1200,800'],
});
await extension.expectBadge(String(REQUESTS), 60_000);
const popup = await extension.openPopup();
await expect(popup.getByRole('article')).toHaveCount(REQUESTS);
await shoot(popup, 'inbox', 'light');

const row = (name: string) => popup.getByRole('navigation').getByRole('link', { name }).first();
await row('Rename getOrder').click();
await shoot(popup, 'diff', 'dark');
const turn = await reviewCoupons(popup);
await turn.evaluate((card) => card.scrollIntoView());
await shoot(popup, 'turn', 'light');

await popup.getByRole('tab', { name: 'Sessions' }).click();
await popup.getByRole('list', { name: 'Sessions' }).waitFor();
await shoot(popup, 'sessions', 'light');
await popup.close();

const panel = await extension.open('/panel.html?connection=desk&session=s1&view=events');
await panel.getByLabel('Fold deltas').check();
await panel.getByRole('row', { name: 'ApprovalRequested' }).last().click();
await shoot(panel, 'inspector', 'light');

await makeStorePictures(extension.context, {
  inbox: 'Everything that your agents wait on, in one inbox',
  diff: 'Read a whole change, then allow it at once',
  turn: 'See what a turn changed, and reply to a line',
  sessions: 'See what every session is doing',
  inspector: 'Inspect each event that a server sent',
});
await extension.close();
process.exit();
