import { spawn } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { bash } from '../servers/claude-code/calls';
import { runHeadless } from '../servers/claude-code/headless';
import { startHook } from '../servers/claude-code/hook';
import { MANUAL_MODE, prepareClaudeCode } from '../servers/claude-code/real';
import { RelayClient } from '../servers/relay/client';
import type { Home } from '../servers/relay/home';
import {
  median,
  type PairedBrowser,
  type Row,
  restingCost,
  row,
  withHome,
  withPairedBrowser,
} from './relay-rig';
import { clock } from './subject';

const SAMPLES = 30;
/** Twice as long as Chrome keeps an idle worker. `RELAY_IDLE_MINUTES=60` waits the whole hour. */
const IDLE_MINUTES = Number(process.env.RELAY_IDLE_MINUTES ?? 1.2);
const SESSIONS = 200;
const WAITING = 50;
const REQUEST = { tool_name: 'Bash', tool_input: { command: 'make' } };

/** A real hook process, the relay, and the extension in a browser with no debugger on its worker. */
async function throughBrowser(home: Home, { browser, next }: PairedBrowser): Promise<Row[]> {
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
    row('Relay: a hook’s start to the badge, median', median(toBadge), 200),
    row('Relay: a press to the hook’s exit, median', median(toReply), 50),
    row(`Relay: to the badge after ${IDLE_MINUTES} idle minutes`, afterIdle.toBadge, 1_000),
  ];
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
      repliedAt = clock();
      // The mod sees each command, and no other call.
      return bash(`echo ${index}`);
    });
    await claude.ask('Read them all', ...replies);
    await expect.poll(() => claude.scripts.endedTurns, { timeout: 120_000 }).toBe(1);
    return median(samples);
  } finally {
    await claude.close();
  }
}

/** How much later a `claude -p` ends whose three commands are refused, since nobody can be asked. */
async function unattendedRun(home: Home): Promise<Row[]> {
  const claude = await prepareClaudeCode(home);
  claude.scripts.add(
    'Touch',
    ['a', 'b', 'c'].map((name) => bash(`touch ${name}`)),
  );
  async function runMs(): Promise<number> {
    const samples: number[] = [];
    while (samples.length < 5) {
      const startedAt = clock();
      await runHeadless(claude, 'Touch', ...MANUAL_MODE);
      samples.push(clock() - startedAt);
    }
    return median(samples);
  }
  try {
    const without = await runMs();
    await (await RelayClient.pair(await home.setUp())).listen();
    const running = await runMs();
    process.kill(home.relayPid(), 'SIGSTOP');
    const paused = await runMs().finally(() => process.kill(home.relayPid(), 'SIGCONT'));
    return [
      row('Relay: added to a `claude -p` with three refusals, median', running - without, 3_000),
      row('Relay: the same while the relay hangs', paused - without, 3_000),
    ];
  } finally {
    await claude.close();
  }
}

async function atRest(home: Home): Promise<Row[]> {
  home.write('~/.session-companion/claude-code-plugin/companion/.claude-plugin/plugin.json', {});
  const client = await RelayClient.pair(await home.setUp());
  await client.listen();
  // Each of these processes stands in for a terminal, with its status file and its transcript.
  const terminals = Array.from({ length: SESSIONS }, () => spawn('sleep', ['600']));
  try {
    for (const [index, { pid }] of terminals.entries()) {
      const [session_id, isWaiting] = [`session-${index}`, index < WAITING];
      home.write(
        `~/.claude/projects/shop/${session_id}.jsonl`,
        '{"type":"ai-title","aiTitle":"Shop"}\n',
      );
      home.write(`~/.claude/sessions/${pid}.json`, {
        ...{ pid, sessionId: session_id, cwd: home.project },
        ...{ startedAt: Date.now(), statusUpdatedAt: Date.now() },
        status: isWaiting ? 'waiting' : ['busy', 'idle'][index % 2],
      });
      home.env.CLAUDE_PID = String(pid);
      if (isWaiting) void startHook(home, { session_id, ...REQUEST });
      await expect
        .poll(() => client.requests(), { intervals: [10] })
        .toHaveLength(Math.min(index + 1, WAITING));
    }
    await expect.poll(() => client.sessions()).toHaveLength(SESSIONS);
    const { megabytes, percentOfCore } = await restingCost(home);
    return [
      row(`Relay: peak memory with ${SESSIONS} sessions, ${WAITING} waiting`, megabytes, 100, 'MB'),
      row('Relay: share of a core with those', percentOfCore, 1, '%'),
    ];
  } finally {
    for (const terminal of terminals) terminal.kill();
  }
}

export async function benchToolCall(): Promise<Row[]> {
  const without = await withHome((home) => toolCallMs(home, false));
  const withPlugin = await withHome((home) => toolCallMs(home, true));
  const added = row(
    'Relay: added to a tool call that asks nothing, median',
    withPlugin - without,
    10,
  );
  return [added, ...(await withHome(unattendedRun))];
}

export function benchRelay(): Promise<Row[]> {
  return withHome((home) => withPairedBrowser(home, (paired) => throughBrowser(home, paired)));
}

export function benchRelayAtRest(): Promise<Row[]> {
  return withHome(atRest);
}
