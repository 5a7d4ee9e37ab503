import { setTimeout } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { Extension } from '../support/extension';
import { startTalos, type Talos } from '../support/servers';
import type { benchPanel } from './panel';

type Rows = ReturnType<typeof benchPanel>;

const OPENINGS = 9;

async function withTalos<Result>(
  work: (extension: Extension, talos: Talos) => Promise<Result>,
): Promise<Result> {
  const [extension, talos] = await Promise.all([Extension.launch(), startTalos()]);
  try {
    await extension.closeOptions();
    await extension.open(talos.signInLink());
    await extension.configure([talos.connection]);
    return await work(extension, talos);
  } finally {
    await Promise.all([extension.close(), talos.close()]);
  }
}

/** How many of ten approvals in the real popup ten presses answer, by the clock and never waiting. */
async function answeredAtPace(extension: Extension, talos: Talos, key: string, pauseMs: number) {
  for (let index = 0; index < 10; index++) talos.start(`Agent ${index}`).approval(`make ${index}`);
  await extension.expectBadge('10');
  const popup = await extension.openPopup();
  await popup.locator('article:focus [data-role=accept][aria-disabled=false]').waitFor();
  const startAt = performance.now() + 1_000;
  const presses = Array.from({ length: 10 }, async (_, index) => {
    await setTimeout(startAt + index * pauseMs - performance.now());
    await popup.keyboard.press(key);
  });
  await Promise.all(presses);
  await setTimeout(3_000);
  return talos.accepted.length;
}

export async function benchKeys(): Rows {
  const rows: Awaited<Rows> = [];
  for (const [name, key, pauseMs] of [
    ['A', 'a', 600],
    ['Ctrl+Enter', 'Control+Enter', 450],
  ] as const) {
    const answered = await withTalos((...both) => answeredAtPace(...both, key, pauseMs));
    const measure = `Presses lost, of ten of ${name} ${pauseMs} ms apart`;
    rows.push({ measure, result: String(10 - answered), target: '0', met: answered === 10 });
  }
  return rows;
}

/** Notes how long the first card and the first row take, and the longest task. Tasks under 50 ms go unreported. */
const WATCH = `
  self.longest = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) self.longest = Math.max(self.longest, duration);
  }).observe({ type: 'longtask' });
  const drawn = (selector) => new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }).observe(document, { childList: true, subtree: true });
  });
  self.toCard = drawn('article');
  self.toRows = drawn('[data-session]').then((at) => at - (self.clickedAt ?? 0));
  addEventListener('click', ({ timeStamp }) => { self.clickedAt = timeStamp; }, true);`;

async function useBoard(page: Page, talos: Talos): Promise<void> {
  for (let step = 0; step < 100; step++) await page.keyboard.press('ArrowDown');
  talos.start('Late').say('Working on it.');
  await page.keyboard.press('/');
  await page.keyboard.type('task 77', { delay: 100 });
  await page.locator('[type=search]').clear();
  await setTimeout(1_000);
}

export function benchBoard(): Rows {
  return withTalos(async (extension, talos) => {
    for (let index = 0; index < 1_000; index++) {
      const session = talos.start(`Task ${index}`, { project: 'storefront', branch: `b-${index}` });
      if (index < 50) session.approval('make');
      else if (index >= 100) session.finish();
    }
    await extension.expectBadge('50', 60_000);
    await extension.context.addInitScript(WATCH);
    await setTimeout(5_000);

    const times = { inbox: [] as number[], tab: [] as number[], link: [] as number[] };
    let longest = 0;
    for (let round = 0; round < OPENINGS; round++) {
      const page = await extension.open('/popup.html?window');
      times.inbox.push(await page.evaluate('toCard'));
      await setTimeout(1_000);
      await page.evaluate('longest = 0');
      await page.locator('[role=tab]', { hasText: 'Sessions' }).click();
      times.tab.push(await page.evaluate('toRows'));
      await (round === 0 ? useBoard(page, talos) : setTimeout(500));
      longest = Math.max(longest, await page.evaluate('longest'));
      await page.close();

      const linked = await extension.open('/popup.html?session');
      times.link.push(await linked.evaluate('toRows'));
      await linked.close();
    }
    const median = (samples: number[]): number => samples.sort((a, b) => a - b)[OPENINGS >> 1];
    const [inbox, tab, link] = [times.inbox, times.tab, times.link].map(median);
    const against = (how: string, ms: number) => ({
      measure: `Opening a board of 1,000 sessions ${how}, against an inbox of 50, median`,
      result: `${ms.toFixed(0)} ms; ${inbox.toFixed(0)} ms; ${(ms / inbox).toFixed(2)} times`,
      target: '1 times',
      met: ms <= inbox,
    });
    return [
      against('by its tab', tab),
      against('in a new page', link),
      {
        measure: 'Longest task while that board opens, scrolls and is searched',
        result: longest ? `${longest.toFixed(0)} ms` : 'under 50 ms',
        target: '100 ms',
        met: longest <= 100,
      },
    ];
  });
}
