import { setTimeout } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { prepareClaudeCode } from '../servers/claude-code/real';
import type { RealAgent } from '../servers/relay/real-agent';
import { LAST_MESSAGE } from '../servers/relay/script';
import type { Attached, UndebuggedBrowser } from '../support/undebugged';
import { median, type Row, row, withHome, withPairedBrowser } from './relay-rig';
import { clock, type Subject, withSubject } from './subject';

const SAMPLES = 7;
const REST_MS = 2_000;
const LARGE = { files: 200, lines: 100 };
const PAGE_OF_MARKDOWN = `## Summary\n\n${'- Changed **one** `thing`, as [the guide](https://example.com) asks.\n'.repeat(45)}`;

function rowOf(measure: string, samples: number[], most: number): Row {
  const { result, ...rest } = row(`${measure}, median`, median(samples), most);
  return { ...rest, result: `${result}; at worst ${Math.max(...samples).toFixed(0)} ms` };
}

async function openPage(browser: UndebuggedBrowser, path: string): Promise<Attached> {
  const page = await browser.attach(await browser.open(browser.extensionUrl(path)));
  const isLoaded = (): Promise<boolean> => page.run(() => document.querySelector('main') !== null);
  await expect(async () => expect(await isLoaded()).toBe(true)).toPass({ intervals: [10] });
  return page;
}

/** Resolves to the time of the first frame that shows such an element. */
function shownAt(page: Attached, selector: string): Promise<number> {
  return page.run(async (wanted) => {
    while (!document.querySelector(wanted)) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => self.setTimeout(resolve));
    return performance.timeOrigin + performance.now();
  }, selector);
}

/** The page's longest task so far. The browser reports none under 50 ms. */
function longestTask(page: Attached): Promise<number> {
  return page.run(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'longtask', buffered: true });
    return Math.max(0, ...observer.takeRecords().map(({ duration }) => duration));
  });
}

/** The real Claude Code, the relay and an open inbox. Each reply starts the next turn. */
async function replies(claude: RealAgent, browser: UndebuggedBrowser): Promise<Row[]> {
  const [toCard, toModel] = [[] as number[], [] as number[]];
  let [sentAt, endedAt] = [0, 0];
  async function model(): Promise<typeof LAST_MESSAGE> {
    if (sentAt) toModel.push(clock() - sentAt);
    await setTimeout(REST_MS);
    endedAt = clock();
    return LAST_MESSAGE;
  }

  const inbox = await openPage(browser, '/popup.html?window');
  await claude.launch();
  await claude.ask('Begin', model);
  for (let sample = 0; sample < SAMPLES; sample++) {
    toCard.push((await shownAt(inbox, '.turn')) - endedAt);
    await shownAt(inbox, '.turn textarea');
    await setTimeout(REST_MS);
    const text = `Go on with step ${sample}`;
    claude.scripts.add(text, [model]);
    await inbox.run(() => document.querySelector('textarea')?.focus());
    await browser.send('Input.insertText', { text }, inbox.sessionId);
    sentAt = clock();
    await browser.send(
      'Input.dispatchKeyEvent',
      { type: 'keyDown', key: 'Enter' },
      inbox.sessionId,
    );
    await shownAt(inbox, '.empty');
  }
  await shownAt(inbox, '.turn');
  return [
    rowOf('Claude Code: the model’s last word to the turn’s card', toCard, 1_000),
    rowOf('Claude Code: Enter on a reply to the model’s request', toModel, 500),
  ];
}

/** From opening each page to its first line of a diff, with the record read anew. */
async function largeReview({ browser, stream }: Subject): Promise<Row[]> {
  const session = await stream('Large');
  for (let file = 0; file < LARGE.files; file++) {
    const version = (name: string): string =>
      Array.from(
        { length: LARGE.lines / 2 },
        (_, line) => `export const ${name}${line} = read(${file}, 'line ${line}');\n`,
      ).join('');
    session.write(`src/part-${file % 10}/file-${file}.ts`, version('old'), version('fresh'));
  }
  session.finish();
  const [card, tab, tasks] = [[] as number[], [] as number[], [] as number[]];
  for (let sample = 0; sample < SAMPLES; sample++) {
    await setTimeout(REST_MS);
    let askedAt = clock();
    const inbox = await openPage(browser, '/popup.html?window');
    for (const selector of ['.changes-toggle', '.file-row']) {
      await shownAt(inbox, selector);
      await inbox.run((wanted) => document.querySelector<HTMLElement>(wanted)?.click(), selector);
    }
    card.push((await shownAt(inbox, '.diff-line')) - askedAt);
    await setTimeout(REST_MS);
    const link = await inbox.run(() => document.querySelector('.to-tab')?.getAttribute('href'));
    const inCard = await longestTask(inbox);
    await browser.closeTarget(inbox);

    askedAt = clock();
    const review = await openPage(browser, String(link));
    tab.push((await shownAt(review, '.diff-line')) - askedAt);
    await setTimeout(REST_MS);
    tasks.push(Math.max(inCard, await longestTask(review)));
    await browser.closeTarget(review);
  }
  return [
    rowOf('200 files, 20,000 lines: opening the inbox, Changes and a diff', card, 1_000),
    rowOf('200 files, 20,000 lines: opening the tab', tab, 1_000),
    rowOf('200 files, 20,000 lines: the longest task of either', tasks, 100),
  ];
}

/** The processor time of the whole browser, in the seconds after the real popup opens. */
async function manyTurns({ talos, browser, probe, connect }: Subject): Promise<Row[]> {
  const sessions = Array.from({ length: 100 }, (_, index) => talos.start(`Agent ${index}`));
  await connect();
  await setTimeout(REST_MS);
  for (const session of sessions) {
    session.say(PAGE_OF_MARKDOWN);
    session.finish(PAGE_OF_MARKDOWN);
  }
  const tooltip = (): Promise<string> => probe.run(() => chrome.action.getTitle({}));
  await expect.poll(tooltip, { timeout: 60_000 }).toContain('Your turn in 100 sessions');
  await setTimeout(5 * REST_MS);
  const samples: number[] = [];
  while (samples.length < SAMPLES) {
    const before = await browser.cpuMs();
    await probe.run(() => chrome.action.openPopup());
    await setTimeout(3_000);
    samples.push((await browser.cpuMs()) - before);
    const popup = await browser.attach(await browser.waitFor('/popup.html'));
    const drawn = await popup.run(() => [...document.querySelectorAll('.turn')].length);
    expect(drawn, 'turns in the popup').toBe(100);
    await browser.closeTarget(popup);
    await setTimeout(REST_MS);
  }
  return [rowOf('100 waiting turns: processor time to open the popup', samples, 1_000)];
}

export async function benchTurns(): Promise<Row[]> {
  return [
    ...(await withSubject('product', largeReview)),
    ...(await withSubject('product', manyTurns)),
  ];
}

export function benchReplies(): Promise<Row[]> {
  return withHome(async (home) => {
    const claude = await prepareClaudeCode(home);
    return withPairedBrowser(home, ({ browser }) => replies(claude, browser)).finally(claude.close);
  });
}
