import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { chromium } from '@playwright/test';

export const CHROME_BUILD = resolve('.output/chrome-mv3');

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Branded Chrome is not looked for: it no longer loads an extension from the command line. */
export function chromiumPath(): string {
  const installed = process.env.CHROMIUM_PATH || findOnPath('chromium', 'chromium-browser');
  if (installed) return installed;
  if (!existsSync(chromium.executablePath())) {
    const args = ['node_modules/playwright/cli.js', 'install', '--no-shell', 'chromium'];
    execFileSync(process.execPath, args, { stdio: 'inherit' });
  }
  return chromium.executablePath();
}

export function extensionArgs(folder: string): string[] {
  return [`--disable-extensions-except=${folder}`, `--load-extension=${folder}`];
}
