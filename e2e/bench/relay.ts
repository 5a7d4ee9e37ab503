import { EventEmitter, once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { startHook } from '../servers/claude-code/hook';
import { prepareClaudeCode } from '../servers/claude-code/real';
import { RelayClient } from '../servers/relay/client';
import { Home } from '../servers/relay/home';
import { serve } from '../servers/serve';
import { UndebuggedBrowser } from '../support/undebugged';
import { instrument, productBuild } from './builds';
import type { benchPanel } from './panel';
import { clock } from './subject';

type Row = Awaited<ReturnType<typeof benchPanel>>[number];

const SAMPLES = 30;
/** Twice as long as Chrome keeps an idle worker. `RELAY_IDLE_MINUTES=60` waits the whole hour. */
const IDLE_MINUTES = Number(process.env.RELAY_IDLE_MINUTES ?? 1.2);
const REST_MS = 20_000;
const REQUEST = { tool_name: 'Bash', tool_input: { command: 'make' } };

function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

function row(measure: string, value: number, most: number, unit = 'ms'): Row {
  return {
    measure,
    result: `${value.toFixed(1)} ${unit}`,
    target: `${most} ${unit}`,
    met: value <= most,
  };
}

async function withHome<Result>(work: (home: Home) => Promise<Result>): Promise<Result> {
  const home = new Home();
  try {
    return await work(home);
  } finally {
    await home.close();
  }
}

/** A real hook process, the relay, and the extension in a browser with no debugger on its worker. */
async function throughBrowser(home: Home): Promise<Row[]> {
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
  const folder = productBuild();
  instrument(folder, listener.url);
  const { url, token } = await RelayClient.pair(await home.setUp());
  const browser = await UndebuggedBrowser.launch(folder);

  async function ask(): Promise<{ toBadge: number; repliedAt: Promise<number> }> {
    const [shown, startedAt] = [next('badge 1'), clock()];
    const repliedAt = startHook(home, REQUEST).then(({ stdout }) => {
      expect(stdout).toContain('"allow"');
      return clock();
    });
    return { toBadge: (await shown) - startedAt, repliedAt };
  }

  /** Resolves to the time of the press. */
  async function allow(): Promise<number> {
    const cleared = next('badge ');
    const page = await browser.open(`${browser.origin}/popup.html`);
    const popup = await browser.attach(page);
    let pressedAt = 0;
    await expect(async () => {
      await setTimeout(1_000);
      pressedAt = await popup.run(() => {
        const button = document.querySelector<HTMLElement>(
          '[data-role=accept]:not([aria-disabled=true])',
        );
        const now = performance.timeOrigin + performance.now();
        button?.click();
        return button ? now : 0;
      });
      expect(pressedAt).toBeGreaterThan(0);
    }).toPass({ timeout: 30_000 });
    await cleared;
    await browser.closeTarget(page);
    return pressedAt;
  }

  try {
    const connections = [{ id: 'relay', kind: 'relay', name: 'Relay', url }];
    const stored = { settings: { version: 1, connections }, secrets: { relay: token } };
    await browser.peek((values) => chrome.storage.local.set(values), stored);
    await expect.poll(async () => (await home.companion('status')).stdout).toContain(', connected');
    const toBadge: number[] = [];
    const toReply: number[] = [];
    while (toBadge.length < SAMPLES) {
      await setTimeout(500);
      const request = await ask();
      const pressedAt = await allow();
      toBadge.push(request.toBadge);
      toReply.push((await request.repliedAt) - pressedAt);
    }
    await setTimeout(IDLE_MINUTES * 60_000);
    const afterIdle = await ask();
    await allow();
    return [
      row('Relay: a hook’s start to the badge, median', median(toBadge), 150),
      row('Relay: a press to the hook’s exit, median', median(toReply), 50),
      row(`Relay: to the badge after ${IDLE_MINUTES} idle minutes`, afterIdle.toBadge, 1_000),
    ];
  } finally {
    await browser.close();
    await listener.close();
    rmSync(folder, { recursive: true });
  }
}

/** In the real Claude Code, the time from a model's reply with a call to its next request. */
async function toolCallMs(home: Home, hasPlugin: boolean): Promise<number> {
  const claude = await prepareClaudeCode(home);
  try {
    if (hasPlugin) await home.setUp();
    await claude.launch();
    const samples: number[] = [];
    let repliedAt: number | undefined;
    const replies = Array.from({ length: SAMPLES + 1 }, (_, index) => async () => {
      if (repliedAt) samples.push(clock() - repliedAt);
      // A real model takes longer than this, during which the last call's hooks end.
      await setTimeout(400);
      home.write(`${index}.txt`, 'Text');
      repliedAt = clock();
      return [{ name: 'Read', input: { file_path: home.path(`${index}.txt`) } }];
    });
    await claude.ask('Read them all', ...replies);
    await expect.poll(() => claude.scripts.endedTurns, { timeout: 120_000 }).toBe(1);
    return median(samples);
  } finally {
    await claude.close();
  }
}

/** Reads `/proc`, so it needs Linux. */
async function atRest(home: Home): Promise<Row[]> {
  const client = await RelayClient.pair(await home.setUp());
  await client.listen();
  // This process stands in for each terminal, so that the relay has a process to keep checking.
  home.env.CLAUDE_PID = String(process.pid);
  for (let index = 0; index < 50; index++) {
    const session_id = `session-${index}`;
    await startHook(home, { session_id, hook_event_name: 'UserPromptSubmit', prompt: 'Make it' });
    void startHook(home, { session_id, ...REQUEST });
  }
  await expect.poll(() => client.requests(), { timeout: 60_000 }).toHaveLength(50);
  const read = (file: string): string => readFileSync(`/proc/${home.relayPid()}/${file}`, 'utf8');
  const cpuMs = (): number => {
    const [user = 0, system = 0] = read('stat').split(' ').slice(13, 15).map(Number);
    return (user + system) * 10;
  };
  await setTimeout(2_000);
  const before = cpuMs();
  await setTimeout(REST_MS);
  const megabytes = Number(/VmRSS:\s+(\d+)/.exec(read('status'))?.[1]) / 1_000;
  return [
    row('Relay: memory with 50 waiting sessions', megabytes, 100, 'MB'),
    row('Relay: share of a core at rest', ((cpuMs() - before) / REST_MS) * 100, 1, '%'),
  ];
}

export async function benchToolCall(): Promise<Row[]> {
  const without = await withHome((home) => toolCallMs(home, false));
  const withPlugin = await withHome((home) => toolCallMs(home, true));
  return [row('Relay: added to a tool call that asks nothing, median', withPlugin - without, 10)];
}

export async function benchRelay(): Promise<Row[]> {
  return [...(await withHome(throughBrowser)), ...(await withHome(atRest))];
}
