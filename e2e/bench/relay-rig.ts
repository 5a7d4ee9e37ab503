import { EventEmitter, once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { RelayClient } from '../servers/relay/client';
import { Home } from '../servers/relay/home';
import { serve } from '../servers/serve';
import { UndebuggedBrowser } from '../support/undebugged';
import { instrument, productBuild } from './builds';
import type { benchPanel } from './panel';

export type Row = Awaited<ReturnType<typeof benchPanel>>[number];

const SETTLE_MS = 10_000;
/** Long enough to hold the one full garbage collection that follows a busy spell, as a small part. */
const REST_MS = 90_000;

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

export function row(measure: string, value: number, most: number, unit = 'ms'): Row {
  return {
    measure,
    result: `${value.toFixed(1)} ${unit}`,
    target: `${most} ${unit}`,
    met: value <= most,
  };
}

export async function withHome<Result>(work: (home: Home) => Promise<Result>): Promise<Result> {
  const home = new Home();
  try {
    return await work(home);
  } finally {
    await home.close();
  }
}

export interface PairedBrowser {
  browser: UndebuggedBrowser;
  /** Resolves to the browser's time of the next such report, such as `badge 1`. */
  next(report: string): Promise<number>;
}

/** The server that an instrumented build reports to. */
export async function listenForReports(): Promise<
  Awaited<ReturnType<typeof serve>> & Pick<PairedBrowser, 'next'>
> {
  const reports = new EventEmitter();
  const listener = await serve({
    async handle(request) {
      const { what, at } = await request.json();
      reports.emit(what, at);
      return new Response(null, { status: 204 });
    },
  });
  const next = async (report: string): Promise<number> =>
    (await once(reports, report, { signal: AbortSignal.timeout(60_000) }))[0];
  return { ...listener, next };
}

/** Sets the relay up, and connects the extension in a browser with no debugger on its worker. */
export async function withPairedBrowser<Result>(
  home: Home,
  work: (paired: PairedBrowser) => Promise<Result>,
): Promise<Result> {
  const listener = await listenForReports();
  const { next } = listener;
  const folder = productBuild();
  instrument(folder, listener.url);
  const { url, token } = await RelayClient.pair(await home.setUp());
  const browser = await UndebuggedBrowser.launch(folder);

  try {
    const connections = [{ id: 'relay', kind: 'relay', name: 'Relay', url }];
    const stored = { settings: { version: 1, connections }, secrets: { relay: token } };
    await browser.peek((values) => chrome.storage.local.set(values), stored);
    await expect.poll(async () => (await home.companion('status')).stdout).toContain(', connected');
    return await work({ browser, next });
  } finally {
    await browser.close();
    await listener.close();
    rmSync(folder, { recursive: true });
  }
}

/** The relay's peak memory, and its share of a core at rest. Reads `/proc`, so it needs Linux. */
export async function restingCost(
  home: Home,
): Promise<{ megabytes: number; percentOfCore: number }> {
  const read = (file: string): string => readFileSync(`/proc/${home.relayPid()}/${file}`, 'utf8');
  const cpuMs = (): number => {
    const [user = 0, system = 0] = read('stat').split(' ').slice(13, 15).map(Number);
    return (user + system) * 10;
  };
  await setTimeout(SETTLE_MS);
  const before = cpuMs();
  await setTimeout(REST_MS);
  return {
    megabytes: Number(/VmHWM:\s+(\d+)/.exec(read('status'))?.[1]) / 1_000,
    percentOfCore: ((cpuMs() - before) / REST_MS) * 100,
  };
}
