import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { prepareCopilot } from '../servers/copilot/real';
import { RelayClient } from '../servers/relay/client';
import { type Home, RELAY_PROGRAM } from '../servers/relay/home';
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
const OLD_SESSIONS = 2_000;
const SESSIONS = '~/.copilot/session-state';
/** Higher than Linux lets a process id be. */
const DEAD_PID = 2 ** 22 + 1;

const line = (type: string, data: object): string =>
  `${JSON.stringify({ type, data, id: randomUUID(), timestamp: new Date() })}\n`;
const request = (requestId: string): string =>
  line('permission.requested', {
    requestId,
    permissionRequest: { kind: 'shell', fullCommandText: 'make' },
  });

/** Each was killed while it waited, and left its lock. */
function addOldSessions(home: Home): void {
  for (let index = 0; index < OLD_SESSIONS; index++) {
    const folder = `${SESSIONS}/${randomUUID()}`;
    home.write(`${folder}/events.jsonl`, request('old'));
    home.write(`${folder}/inuse.${DEAD_PID}.lock`, '');
  }
}

/** The benchmark writes the lines into the real session's log, so that it knows their times. */
async function toBadge(log: string, { next }: PairedBrowser): Promise<number> {
  const samples: number[] = [];
  while (samples.length < SAMPLES) {
    await setTimeout(500);
    const [requestId, shown, writtenAt] = [randomUUID(), next('badge 1'), clock()];
    appendFileSync(log, request(requestId));
    samples.push((await shown) - writtenAt);
    const cleared = next('badge ');
    appendFileSync(log, line('permission.completed', { requestId, result: { kind: 'approved' } }));
    await cleared;
  }
  return median(samples);
}

/** From the start of its process until it lists the open session. */
async function startUp(home: Home, client: RelayClient): Promise<number> {
  await home.companion('stop');
  const startedAt = clock();
  spawn(process.execPath, [RELAY_PROGRAM, 'serve'], { env: home.env, stdio: 'ignore' }).unref();
  const listed = (): Promise<unknown[]> => client.sessions().catch(() => []);
  await expect.poll(listed, { intervals: [10] }).toHaveLength(1);
  return clock() - startedAt;
}

export function benchCopilot(): Promise<Row[]> {
  return withHome(async (home) => {
    const copilot = await prepareCopilot(home);
    try {
      addOldSessions(home);
      await copilot.launch();
      const client = await RelayClient.pair(await home.setUp());
      const { id } = await client.expectSessions({ agent: 'GitHub Copilot CLI' });
      const log = home.path(`${SESSIONS}/${id}/events.jsonl`);
      const delay = await withPairedBrowser(home, (paired) => toBadge(log, paired));
      const start = await startUp(home, client);
      const { percentOfCore } = await restingCost(home);
      return [
        row('Copilot: a line in its log to the badge, median', delay, 200),
        row('Copilot: the relay’s start with 2,000 old sessions', start, 1_000),
        row('Copilot: the relay’s share of a core with those', percentOfCore, 1, '%'),
      ];
    } finally {
      await copilot.close();
    }
  });
}
