import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import type { TalosSession } from '../servers/talos/session';
import { Extension } from '../support/extension';
import { startTalos } from '../support/servers';
import { logSlowly } from './panel-slow-log';

const EVENTS = 1_000_000;
const RUNS = 3;
const TAIL = { perSecond: 2_000, seconds: 5 };
const SCROLL_FRAMES = 240;
const NEEDLE = 'needle-in-the-log';
const GRID = '[role="grid"]';
const LISTS: Record<string, string> = {
  Events: GRID,
  Transcript: '.transcript',
  Timeline: '.timeline-rows',
};
const STEPS_PER_TURN = 20;

export interface Figure {
  measure: string;
  result: string;
  target: string;
  met: boolean;
}

declare global {
  var firstRowsAt: number | undefined;
  var longestTask: number;
}

function figure(measure: string, value: number, limit: number, unit = 'ms'): Figure {
  const result = `${Math.round(value)} ${unit}`;
  return { measure, result, target: `${limit} ${unit}`, met: value <= limit };
}

function untargeted(measure: string, ms: number): Figure {
  return { ...figure(measure, ms, Infinity), target: 'none' };
}

/** The browser reports only tasks of 50 ms or more. */
function taskFigure(during: string, ms: number): Figure {
  const row = figure(`Panel: longest task while ${during}`, ms, 100);
  return ms > 0 ? row : { ...row, result: '< 50 ms' };
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** 100 events, as a working agent makes them: mostly deltas, and a call with 2 kB of output. */
function step(session: TalosSession): void {
  session.say('Weighing what the failing test says. '.repeat(5), 'Reasoning');
  session.say('The total leaves out the tax. '.repeat(10));
  session.call('shell', { comando: 'npm test' })('ok cart adds an item\n'.repeat(100), {
    exitCode: 0,
  });
  session.spend(1200, 80, 0.001);
  session.emit({ type: 'StateDelta', delta: [] });
  session.emit({ type: 'ArtifactCreated', titolo: 'Report' });
}

function nextTurn(session: TalosSession): void {
  session.finish();
  session.begin();
}

function observe(): void {
  globalThis.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
  }).observe({ type: 'longtask' });
  new MutationObserver((_, observer) => {
    if (!document.querySelector('[role="row"]')) return;
    observer.disconnect();
    requestAnimationFrame(() => {
      globalThis.firstRowsAt = performance.now();
    });
  }).observe(document, { childList: true, subtree: true });
}

async function expectRows(page: Page, atLeast: number): Promise<void> {
  await page.waitForFunction(
    ([grid, rows]) => Number(document.querySelector(grid)?.ariaRowCount) >= rows,
    [GRID, atLeast] as const,
    { timeout: 300_000, polling: 20 },
  );
}

/** From the keystroke to the frame that shows the one match, which is the last event. */
function timeFilter(page: Page, text: string): Promise<number> {
  return page.evaluate(
    async ([grid, value]) => {
      const box = document.querySelector('input[type="search"]') as HTMLInputElement;
      const start = performance.now();
      box.value = value;
      box.dispatchEvent(new Event('input', { bubbles: true }));
      while (document.querySelector(grid)?.ariaRowCount !== '1')
        await new Promise(requestAnimationFrame);
      return performance.now() - start;
    },
    [GRID, text] as const,
  );
}

async function longestTaskOf(page: Page, work: () => Promise<unknown>): Promise<number> {
  await page.evaluate('longestTask = 0');
  await work();
  await sleep(200);
  return page.evaluate(() => longestTask);
}

/** Alternates jumps across the whole list with wheel-sized steps. */
function scroll(page: Page, list: string): Promise<void> {
  return page.locator(list).evaluate(async (grid, frames) => {
    for (let frame = 0; frame < frames; frame++) {
      if (frame % 4 === 0) grid.scrollTop = grid.scrollHeight * ((frame * 0.0917) % 1);
      else grid.scrollTop += 120;
      await new Promise(requestAnimationFrame);
    }
  }, SCROLL_FRAMES);
}

async function tail(session: TalosSession): Promise<void> {
  const { events } = session.journal;
  const [before, start] = [events.length, performance.now()];
  while (events.length - before < TAIL.perSecond * TAIL.seconds) {
    const due = ((performance.now() - start) / 1000) * TAIL.perSecond;
    if (events.length - before < due) step(session);
    else await sleep(5);
  }
}

/** Opens a session several times, and leaves it open with all of its events listed. */
async function measureOpening(page: Page, url: string, how: string): Promise<Figure[]> {
  await page.goto(url);
  await expectRows(page, EVENTS);
  const times = { first: [] as number[], all: [] as number[], text: [] as number[] };
  for (let run = 0; run < RUNS; run++) {
    await page.goto('about:blank');
    await page.goto(url);
    await expectRows(page, EVENTS);
    times.all.push(await page.evaluate(() => performance.now()));
    // At once, while the events are still being decoded for the other views.
    times.text.push(await timeFilter(page, NEEDLE));
    times.first.push(await page.evaluate(() => firstRowsAt ?? Number.NaN));
  }
  await clearFilter(page);
  return [
    figure(`Panel: first rows of a million events, ${how}`, median(times.first), 300),
    untargeted(`Panel: all of them listed, ${how}`, median(times.all)),
    figure(`Panel: text filter as soon as they are listed, ${how}`, median(times.text), 1000),
  ];
}

async function clearFilter(page: Page): Promise<void> {
  await page.getByRole('searchbox').fill('');
  await expectRows(page, EVENTS);
}

/** Scrolls a view, and then has it follow new events. */
async function measureView(page: Page, session: TalosSession, view: string): Promise<Figure[]> {
  const list = LISTS[view] ?? '';
  await page.getByRole('tab', { name: view }).click();
  await page.locator(list).waitFor();
  const scrolling = await longestTaskOf(page, () => scroll(page, list));
  await page.locator(list).evaluate((element) => element.scrollTo(0, element.scrollHeight));
  const tailing = await longestTaskOf(page, () => tail(session));
  return [
    taskFigure(`scrolling ${view}`, scrolling),
    taskFigure(`${view} tails 2,000 events a second`, tailing),
  ];
}

async function measureUse(page: Page, session: TalosSession): Promise<Figure[]> {
  await page.locator(`${GRID}[aria-busy="false"]`).waitFor({ timeout: 300_000 });
  const figures = [
    untargeted('Panel: all of them decoded', await page.evaluate(() => performance.now())),
    figure('Panel: text filter once they are decoded', await timeFilter(page, NEEDLE), 1000),
  ];
  await clearFilter(page);
  for (const view of Object.keys(LISTS)) figures.push(...(await measureView(page, session, view)));
  await page.getByRole('tab', { name: 'Events' }).click();
  await expectRows(page, session.journal.events.length);

  // With the typed arrays that live outside the heap proper.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const heap = await devtools.send('Runtime.getHeapUsage');
  const megabytes = (heap.usedSize + heap.backingStorageSize) / 2 ** 20;
  return [...figures, figure('Panel: heap after all that, once collected', megabytes, 400, 'MB')];
}

/** Exports the open session, and imports the file. Both must hold every event. */
async function measureFiles(page: Page, events: number): Promise<Figure[]> {
  const timeout = 300_000;
  await page.locator(`${GRID}[aria-busy="false"]`).waitFor({ timeout });
  const start = performance.now();
  const [download] = await Promise.all([
    page.waitForEvent('download', { timeout }),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  const file = await download.path();
  const exported = performance.now();
  await page.getByLabel('Import', { exact: true }).setInputFiles(file);
  await expect(page.getByRole('option', { selected: true })).toHaveText(basename(file), {
    timeout,
  });
  await expect(page.locator(GRID)).toHaveAttribute('aria-rowcount', String(events), { timeout });
  return [
    untargeted('Panel: export of a million events', exported - start),
    untargeted('Panel: import of that file', performance.now() - exported),
  ];
}

/** The inspector on one long session, streamed through the built extension, then logged slowly. */
export async function benchPanel(): Promise<Figure[]> {
  const talos = await startTalos();
  const extension = await Extension.launch();
  try {
    await extension.closeOptions();
    await extension.open(talos.signInLink());
    await extension.configure([talos.connection]);
    const session = talos.start('A long session');
    await expect.poll(() => session.journal.outlets.length, { timeout: 30_000 }).toBe(1);
    for (let steps = 1; session.journal.events.length < EVENTS; steps++) {
      step(session);
      if (steps % STEPS_PER_TURN === 0) nextTurn(session);
      await sleep(1);
    }
    session.emit({ type: 'ArtifactCreated', titolo: NEEDLE });
    const page = await extension.context.newPage();
    await page.addInitScript(observe);
    const urlOf = (id: string): string =>
      extension.url(`/panel.html?connection=desk&session=${id}`);
    const figures = [
      ...(await measureOpening(page, urlOf(session.id), 'streamed fast')),
      ...(await measureUse(page, session)),
    ];

    await page.goto('about:blank');
    await extension.configure([]);
    const frames = session.journal.events.map((event) => JSON.stringify(event));
    await logSlowly(extension.probe, { connectionId: 'desk', sessionId: 'slow' }, frames);
    figures.push(...(await measureOpening(page, urlOf('slow'), 'streamed slowly')));
    return [...figures, ...(await measureFiles(page, frames.length))];
  } finally {
    await extension.close();
    await talos.close();
  }
}
