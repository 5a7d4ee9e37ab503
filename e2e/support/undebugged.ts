import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { expect } from '@playwright/test';
import { CHROME_BUILD, chromiumPath, extensionArgs } from './chromium';

interface Target {
  targetId: string;
  type: string;
  url: string;
}

/**
 * Chromium with no debugger on the extension's worker. Playwright attaches one, which keeps the
 * worker alive and slows it. This speaks the debugging protocol to single pages only.
 */
export class UndebuggedBrowser {
  origin = '';
  readonly #profile = mkdtempSync(join(tmpdir(), 'companion-'));
  readonly #process: ChildProcess;
  readonly #replies = new Map<number, (reply: { result: never; error?: Error }) => void>();
  #calls = 0;

  private constructor(folder: string) {
    const args = [
      '--headless',
      '--no-sandbox',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--remote-debugging-pipe',
      '--window-size=1280,900',
      '--screen-info={1600x1200}',
    ];
    this.#process = spawn(
      chromiumPath(),
      [...args, `--user-data-dir=${this.#profile}`, ...extensionArgs(folder), 'about:blank'],
      {
        stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      },
    );
    let rest = '';
    (this.#process.stdio[4] as Readable).setEncoding('utf8').on('data', (chunk) => {
      const messages = (rest + chunk).split('\0');
      rest = messages.pop() ?? '';
      for (const reply of messages.map((text) => JSON.parse(text))) {
        this.#replies.get(reply.id)?.(reply);
        this.#replies.delete(reply.id);
      }
    });
  }

  /** Leaves no page of the extension open. */
  static async launch(folder = CHROME_BUILD, opensOptions = true): Promise<UndebuggedBrowser> {
    const browser = new UndebuggedBrowser(folder);
    browser.origin = (await browser.waitFor('/background.js')).url.replace('/background.js', '');
    if (opensOptions) {
      await browser.open('about:blank');
      await browser.closeTarget(await browser.waitFor('/options.html'));
    }
    return browser;
  }

  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = ++this.#calls;
    (this.#process.stdio[3] as Writable).write(
      `${JSON.stringify({ id, method, params, sessionId })}\0`,
    );
    return new Promise((resolve, reject) => {
      this.#replies.set(id, ({ result, error }) =>
        error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result),
      );
    });
  }

  /** The processor time of all of the browser's processes so far. */
  async cpuMs(): Promise<number> {
    const { processInfo } = await this.send<{ processInfo: { cpuTime: number }[] }>(
      'SystemInfo.getProcessInfo',
    );
    return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
  }

  extensionUrl(path: string): string {
    return this.origin + path;
  }

  async find(ending: string): Promise<Target | undefined> {
    const { targetInfos } = await this.send<{ targetInfos: Target[] }>('Target.getTargets');
    return targetInfos.find(
      ({ url }) => url.startsWith(this.origin || 'chrome-extension:') && url.endsWith(ending),
    );
  }

  async waitFor(ending: string): Promise<Target> {
    let found: Target | undefined;
    await expect(async () => {
      found = await this.find(ending);
      expect(found, `${ending} is open`).toBeDefined();
    }).toPass({ timeout: 60_000, intervals: [20] });
    return found as Target;
  }

  open(url: string): Promise<Pick<Target, 'targetId'>> {
    return this.send('Target.createTarget', { url });
  }

  async closeTarget({ targetId }: Pick<Target, 'targetId'>): Promise<void> {
    await this.send('Target.closeTarget', { targetId });
  }

  async attach({ targetId }: Pick<Target, 'targetId'>): Promise<Attached> {
    const { sessionId } = await this.send<{ sessionId: string }>('Target.attachToTarget', {
      targetId,
      flatten: true,
    });
    return new Attached(this, sessionId, targetId);
  }

  /** A page of the extension that runs none of its code. It keeps the worker alive while open. */
  async openProbe(): Promise<Attached> {
    const probe = await this.attach(await this.open(`${this.origin}/manifest.json`));
    await expect(async () =>
      expect(await probe.run(() => typeof chrome.action)).toBe('object'),
    ).toPass({ timeout: 30_000, intervals: [20] });
    return probe;
  }

  /** Runs a function in a probe that is open for that moment only. */
  async peek<Result, Arg>(work: (arg: Arg) => Result, arg?: Arg): Promise<Awaited<Result>> {
    const probe = await this.openProbe();
    const result = await probe.run(work, arg);
    await this.closeTarget(probe);
    return result;
  }

  async killWorker(): Promise<void> {
    await this.closeTarget(await this.waitFor('/background.js')).catch((error: Error) => {
      // A worker that is going down is listed for a moment longer.
      if (!error.message.includes('No target with given id')) throw error;
    });
  }

  /** Attaches for the moment that it takes to collect garbage. */
  async workerHeapBytes(): Promise<number> {
    const { sessionId } = await this.attach(await this.waitFor('/background.js'));
    await this.send('HeapProfiler.collectGarbage', {}, sessionId);
    const { usedSize } = await this.send<{ usedSize: number }>(
      'Runtime.getHeapUsage',
      {},
      sessionId,
    );
    await this.send('Target.detachFromTarget', { sessionId });
    return usedSize;
  }

  async close(): Promise<void> {
    void this.send('Browser.close');
    await once(this.#process, 'exit');
    rmSync(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

export class Attached {
  constructor(
    private readonly browser: UndebuggedBrowser,
    readonly sessionId: string,
    readonly targetId: string,
  ) {}

  /** The function travels as text, so it can use only its argument. */
  async run<Result, Arg>(work: (arg: Arg) => Result, arg?: Arg): Promise<Awaited<Result>> {
    // tsx wraps named functions in a helper of this name.
    const expression = `((__name) => (${work})(${JSON.stringify(arg)}))((named) => named)`;
    const { result, exceptionDetails } = await this.browser.send<{
      result: { value: Awaited<Result>; description?: string };
      exceptionDetails?: object;
    }>('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }, this.sessionId);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }
}
