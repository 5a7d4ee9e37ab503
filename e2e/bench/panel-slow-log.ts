import { resolve } from 'node:path';
import type { Page } from '@playwright/test';
import { build } from 'vite';
import type { SessionRef } from '@/lib/model/session';
import type * as Writes from './panel-slow-writes';

const FRAMES_PER_CALL = 20_000;

declare const slowWrites: typeof Writes;

/**
 * Replaces the log with one session as a slow stream leaves it. That would take hours in real time,
 * so the extension's own storing code is run in a page, without the pauses between its writes.
 */
export async function logSlowly(page: Page, session: SessionRef, frames: string[]): Promise<void> {
  const entry = resolve('e2e/bench/panel-slow-writes.ts');
  const [bundle] = [
    await build({
      configFile: false,
      publicDir: false,
      logLevel: 'silent',
      resolve: { alias: { '@': resolve() } },
      build: { write: false, lib: { entry, formats: ['iife'], name: 'slowWrites' } },
    }),
  ].flat();
  if (!bundle || !('output' in bundle)) throw new Error('The writes were not bundled.');
  await page.evaluate(`${bundle.output[0].code}; globalThis.slowWrites = slowWrites; null`);
  await page.evaluate(() => slowWrites.clearLog());
  for (let from = 0; from < frames.length; from += FRAMES_PER_CALL) {
    const lines = frames.slice(from, from + FRAMES_PER_CALL).join('\n');
    await page.evaluate((args) => slowWrites.write(...args), [session, lines, from] as const);
  }
}
