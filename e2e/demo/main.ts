import { expect } from '@playwright/test';
import { REQUESTS, reviewCoupons, startDemo } from './start-demo';

const PICTURES = '.output/demo';
const { DISPLAY, WAYLAND_DISPLAY } = process.env;
const hasDisplay = process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);

console.log(
  'This is a demo. Its agents are scripted, on simulated servers: nothing is really run.',
);
const { extension, talos } = await startDemo({ headless: !hasDisplay, colorScheme: null });

if (hasDisplay) {
  await extension.probe.close();
  console.log(
    'In Chromium, press Alt+Shift+S, or pin Session Companion and click it. Close the browser to end.',
  );
  await extension.context.waitForEvent('close', { timeout: 0 });
} else {
  console.log(
    'There is no display, so Chromium runs headless and answers a request and a turn by itself.',
  );
  await extension.expectBadge(String(REQUESTS), 60_000);
  console.log(`Badge: ${await extension.badge()}`);
  const popup = await extension.openPopup();
  const card = popup.getByRole('article', { name: 'Fix the checkout rounding' });
  const allow = card.getByRole('button', { name: 'Allow once' });
  await expect(allow).toBeEnabled({ timeout: 15_000 });
  console.log(
    `Popup: ${await card.getAttribute('aria-label')}: ${await card.locator('pre').innerText()}`,
  );
  for (const row of await popup.getByRole('navigation').getByRole('link').allInnerTexts())
    console.log(`  ${row.replace(/\s+/g, ' ')}`);
  await popup.screenshot({ path: `${PICTURES}/waiting.png` });

  await allow.click();
  await expect.poll(() => talos.accepted, { timeout: 15_000 }).toHaveLength(1);
  console.log(
    `Clicked “Allow once”. The server received ${JSON.stringify(talos.accepted[0]?.body)}`,
  );
  await popup.getByRole('link', { name: 'checkout/total.ts' }).click();
  await card.locator('.diff').waitFor();
  console.log(`The agent carried on, and now asks: ${await card.getAttribute('aria-label')}`);
  await expect(allow).toBeEnabled({ timeout: 15_000 });
  await popup.screenshot({ path: `${PICTURES}/carried-on.png` });

  const turn = await reviewCoupons(popup);
  console.log(`A turn ended: ${await turn.getAttribute('aria-label')}`);
  const totals = await turn.getByRole('button', { name: /^Changes/ }).innerText();
  console.log(`  ${totals.replace(/\s+/g, ' ')}`);
  await popup.screenshot({ path: `${PICTURES}/turn.png` });
  await popup.keyboard.press('Enter');
  await expect.poll(() => talos.accepted, { timeout: 15_000 }).toHaveLength(2);
  console.log(
    `Quoted a line and replied. The server received ${JSON.stringify(talos.accepted[1]?.body)}`,
  );
  console.log(`Screenshots are in ${PICTURES}.`);
  await extension.close();
}
// The scripted agents would go on for ever.
process.exit();
