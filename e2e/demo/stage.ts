import { expect } from '@playwright/test';
import { Extension } from '../support/extension';
import { startNoorden, startTalos, type Talos } from '../support/servers';
import { startNoordenAgent } from './noorden-agent';
import { startTalosAgents } from './talos-agents';

/** Chromium with the extension, signed in and connected to simulators whose agents are at work. */
export async function setStage(
  options: Parameters<typeof Extension.launch>[0],
): Promise<{ extension: Extension; talos: Talos }> {
  const [extension, talos, noorden] = await Promise.all([
    Extension.launch(options),
    startTalos(),
    startNoorden(),
  ]);
  const blank = extension.context.pages().filter((page) => page !== extension.probe);
  await extension.open(talos.signInLink());
  for (const page of blank) await page.close();
  await extension.configure([
    { ...talos.connection, name: 'TALOS demo' },
    { ...noorden.connection, name: 'Noorden demo', options: { alwaysTools: 'sign_off_refund' } },
  ]);
  await expect.poll(() => extension.tooltip(), { timeout: 30_000 }).toContain('Nothing waiting');
  startTalosAgents(talos);
  void startNoordenAgent(noorden);
  return { extension, talos };
}
