import { expect, type Page } from '@playwright/test';
import { setStage } from './stage';

/** Makes the manual's pictures from the real extension and the demo's agents. */
async function shoot(page: Page, name: string, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.mouse.move(0, 0);
  await expect(page.locator('[aria-disabled=true]')).toHaveCount(0);
  await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
}

const { extension } = await setStage({
  args: ['--force-device-scale-factor=2', '--screen-info={3200x2400}', '--window-size=1200,800'],
});
await extension.expectBadge('4', 60_000);
const popup = await extension.openPopup();
await expect(popup.getByRole('article')).toHaveCount(4);
await shoot(popup, 'inbox', 'light');

const rounding = popup.getByRole('article', { name: 'Fix the checkout rounding' });
await rounding.getByRole('button', { name: 'Allow once' }).click();
await rounding.locator('.diff').waitFor();
await popup.mouse.move(0, 0);
await rounding.evaluate((card: HTMLElement) => card.focus());
await popup.getByRole('main').evaluate((main) => main.scrollTo(0, main.scrollHeight));
await shoot(popup, 'diff', 'dark');

await rounding.getByRole('button', { name: 'Allow once' }).click();
await popup.getByRole('tab', { name: 'Sessions 1' }).click();
await popup.getByRole('listitem').first().waitFor();
await shoot(popup, 'sessions', 'light');
await popup.close();

const panel = await extension.open('/panel.html?connection=desk&session=s1');
await panel.getByLabel('Fold deltas').check();
await panel.getByRole('row', { name: 'ApprovalRequested' }).last().click();
await shoot(panel, 'inspector', 'light');
await extension.close();
process.exit();
