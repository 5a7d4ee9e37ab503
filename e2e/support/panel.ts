import { readFile } from 'node:fs/promises';
import type { FrameLocator, Locator, Page } from '@playwright/test';
import { button, expect } from './fixtures';

/** `panel.html` in a tab, or in the real developer tools. */
export type Panel = Page | FrameLocator;

export const grid = (panel: Panel): Locator => panel.getByRole('grid', { name: 'Events' });
export const rows = (panel: Panel): Locator => grid(panel).getByRole('row');
export const filter = (panel: Panel): Locator =>
  panel.getByRole('searchbox', { name: 'Filter events' });
export const details = (panel: Panel): Locator =>
  panel.getByRole('region', { name: 'Event details' });
export const view = (panel: Panel, name: string): Promise<void> =>
  panel.getByRole('tab', { name }).click();

export async function choose(panel: Panel, label: string): Promise<void> {
  await panel.getByRole('combobox', { name: 'Session' }).selectOption({ label });
}

/** Checks the sentence that Problems opens with. A real program may take a while to get there. */
export async function expectDiagnosis(panel: Panel, sentence: RegExp): Promise<void> {
  await view(panel, 'Problems');
  const first = panel.getByRole('region', { name: 'Diagnosis' }).getByRole('paragraph').first();
  await expect(first).toHaveText(sentence, { timeout: 60_000 });
}

/** The file that a button saves. */
export async function saved(panel: Page, by: string): Promise<Buffer> {
  const [download] = await Promise.all([panel.waitForEvent('download'), button(panel, by).click()]);
  return readFile(await download.path());
}

export function importFile(panel: Page, name: string, content: string | Buffer): Promise<void> {
  const file = { name, mimeType: 'text/plain', buffer: Buffer.from(content) };
  return panel.getByLabel('Import', { exact: true }).setInputFiles(file);
}
