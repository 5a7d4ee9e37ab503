import { expect, type Locator, type Page } from '@playwright/test';
import { OpenCode2Simulator } from '../servers/opencode-2/simulator';
import { serve } from '../servers/serve';
import { Extension } from '../support/extension';
import { startNoorden, startTalos, type Talos } from '../support/servers';
import { startNoordenAgent } from './noorden-agent';
import { startOpenCodeAgent } from './opencode-agent';
import { startTalosAgents } from './talos-agents';

/** How many requests wait once every agent has got as far as it can alone. */
export const REQUESTS = 8;

/** Chromium with the extension, signed in and connected to simulators whose agents are at work. */
export async function startDemo(
  options: Parameters<typeof Extension.launch>[0],
): Promise<{ extension: Extension; talos: Talos }> {
  const openCode = new OpenCode2Simulator();
  const [extension, talos, noorden, { url }] = await Promise.all([
    Extension.launch(options),
    startTalos(),
    startNoorden(),
    serve(openCode),
  ]);
  const blank = extension.context.pages().filter((page) => page !== extension.probe);
  await extension.open(talos.signInLink());
  for (const page of blank) await page.close();
  await extension.configure([
    { ...talos.connection, name: 'TALOS demo' },
    { ...noorden.connection, name: 'Noorden demo', options: { alwaysTools: 'sign_off_refund' } },
    { id: 'code', kind: 'opencode', name: 'OpenCode demo', url, secret: openCode.auth.password },
  ]);
  await expect.poll(() => extension.tooltip(), { timeout: 30_000 }).toContain('Nothing waiting');
  startTalosAgents(talos);
  void startNoordenAgent(noorden);
  void startOpenCodeAgent(openCode);
  return { extension, talos };
}

/** Opens the changes of a finished turn, quotes a line and types a remark. Gives the turn's card. */
export async function reviewCoupons(popup: Page): Promise<Locator> {
  const name = 'Add coupon codes';
  await popup.getByRole('navigation').getByRole('link', { name }).click();
  const turn = popup.getByRole('region', { name });
  await turn.getByRole('button', { name: /^Changes/ }).click();
  await turn.getByRole('button', { name: 'src/cart.ts' }).click();
  await turn.getByRole('button', { name: 'Quote line 5' }).click();
  await popup.keyboard.type('Never let the total go below zero.');
  await turn.getByRole('button', { name: 'Send', exact: true, disabled: false }).waitFor();
  return turn;
}
