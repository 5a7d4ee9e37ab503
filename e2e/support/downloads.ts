import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { button } from './fixtures';

/** Presses a button, and resolves to the text of the file that it saves. */
export async function downloadedText(page: Page, buttonName: string): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, buttonName).click(),
  ]);
  return readFile(await download.path(), 'utf8');
}
