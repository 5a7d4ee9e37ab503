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

/** Notes when the first card or row has been drawn, and the longest task. Tasks under 50 ms go unreported. */
const WATCH = `
  self.longest = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) self.longest = Math.max(self.longest, duration);
  }).observe({ type: 'longtask' });
  self.drawn = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector('article, [data-session]')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }).observe(document, { childList: true, subtree: true });
  });`;

async function useBoard(page: Page, talos: Talos): Promise<void> {
  for (let step = 0; step < 100; step++) await page.keyboard.press('ArrowDown');
  talos.start('Late').say('Working on it.');
  await page.keyboard.press('/');
  await page.keyboard.type('task 77', { delay: 100 });
  await page.getByRole('searchbox').clear();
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

    const times = { inbox: [] as number[], board: [] as number[] };
    let longest = 0;
    for (let round = 0; round < OPENINGS; round++) {
      for (const view of ['inbox', 'board'] as const) {
        const page = await extension.open(`/popup.html?${view === 'board' ? 'session' : 'window'}`);
        times[view].push(await page.evaluate('drawn'));
        if (view === 'board' && round === 0) await useBoard(page, talos);
        await setTimeout(500);
        if (view === 'board') longest = Math.max(longest, await page.evaluate('longest'));
        await page.close();
      }
    }
    const [inbox, board] = [times.inbox, times.board].map(
      (samples) => samples.sort((a, b) => a - b)[OPENINGS >> 1],
    );
    return [
      {
        measure: 'Opening a board of 1,000 sessions against an inbox of 50 requests, median',
        result: `${board.toFixed(0)} ms; ${inbox.toFixed(0)} ms; ${(board / inbox).toFixed(2)} times`,
        target: '1 times',
        met: board <= inbox,
      },
      {
        measure: 'Longest task while that board opens, scrolls and is searched',
        result: longest ? `${longest.toFixed(0)} ms` : 'under 50 ms',
        target: '100 ms',
        met: longest <= 100,
      },
    ];
  });
}
