import { readFileSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import { startHook } from '../servers/claude-code/hook';
import { SavedSession } from '../servers/claude-code/saved-session';
import { RelayClient } from '../servers/relay/client';
import { Home } from '../servers/relay/home';
import { Extension } from '../support/extension';
import { instrument, productBuild } from './builds';
import { listenForReports, median, type Row, row } from './relay-rig';
import { clock } from './subject';

const TRANSCRIPT_BYTES = 200e6;
const OUTPUTS: string[] = Array(10).fill('ok cart adds an item\n'.repeat(200));
const LAST_WORDS = 'This is the latest turn.';
const QUIET_SAMPLES = 10;
/** How many times its usual time a request may take to reach the badge while history loads. */
const MAX_SLOWDOWN = 1.5;

function figure(measure: string, value: number, most?: number, unit?: string): Row {
  const result = row(`A 200 MB transcript: ${measure}`, value, most ?? Infinity, unit);
  return most ? result : { ...result, target: 'none' };
}

function saveLongSession(home: Home): SavedSession {
  const session = new SavedSession(home, Date.now() - 86_400_000);
  for (let [turn, bytes] = [1, 0]; bytes < TRANSCRIPT_BYTES; turn++)
    bytes += session.save(`Run the tests, take ${turn}`, OUTPUTS, 'They pass.').bytes;
  session.save('Sum it up', OUTPUTS, LAST_WORDS);
  return session;
}

/** From the choice of the session to the frame that shows its last words. */
function timeLatestTurn(panel: Page, key: string): Promise<number> {
  return panel.getByRole('combobox', { name: 'Session' }).evaluate(
    async (select: HTMLSelectElement, [value, words]) => {
      const start = performance.now();
      select.value = value;
      select.dispatchEvent(new Event('change', { bubbles: true }));
      while (!document.querySelector('.transcript')?.textContent?.includes(words))
        await new Promise(requestAnimationFrame);
      return performance.now() - start;
    },
    [key, LAST_WORDS] as const,
  );
}

/** Reads `/proc`, so it needs Linux. */
export async function benchHistory(): Promise<Row[]> {
  const listener = await listenForReports();
  const { next } = listener;
  const [home, folder] = [new Home(), productBuild()];
  instrument(folder, listener.url);
  const extension = await Extension.launch({ folder });

  /** A request of another session, which its end then withdraws. */
  async function timeBadge(): Promise<number> {
    const session_id = crypto.randomUUID();
    const [shown, startedAt] = [next('badge 1'), clock()];
    const hook = startHook(home, {
      session_id,
      tool_name: 'Bash',
      tool_input: { command: 'make' },
    });
    const ms = (await shown) - startedAt;
    await Promise.all([
      next('badge '),
      startHook(home, { session_id, hook_event_name: 'SessionEnd' }),
      hook,
    ]);
    await setTimeout(300);
    return ms;
  }

  try {
    const { url, token: secret } = await RelayClient.pair(await home.setUp());
    const session = saveLongSession(home);
    await session.start();
    await extension.configure([{ id: 'relay', kind: 'relay', name: 'Relay', url, secret }]);
    await expect.poll(() => extension.tooltip()).toContain('Nothing waiting');
    const quiet: number[] = [];
    while (quiet.length < QUIET_SAMPLES) quiet.push(await timeBadge());

    const panel = await extension.open('/panel.html?view=transcript');
    const option = panel.locator(`option[value$="${session.id}"]`);
    const key = (await option.getAttribute('value')) ?? '';
    const startedAt = clock();
    const latest = await timeLatestTurn(panel, key);
    const progress = panel.getByRole('progressbar', { name: 'Earlier history' });
    await expect(progress).toBeVisible();
    const busy: number[] = [];
    while (await progress.isVisible()) busy.push(await timeBadge());
    await expect(panel.getByText(LAST_WORDS)).toBeInViewport();
    await panel.getByRole('searchbox').fill('Run the tests, take 1');
    await expect(panel.getByRole('tabpanel').getByRole('status')).toHaveText(/of 1,111/, {
      timeout: 120_000,
    });
    const whole = clock() - startedAt;
    await expect(panel.getByRole('tabpanel')).not.toContainText('missing');

    await panel.goto(extension.url('/panel.html?view=transcript&connection=relay&session=none'));
    await expect(option).toBeAttached();
    const again = await timeLatestTurn(panel, key);

    const status = readFileSync(`/proc/${home.relayPid()}/status`, 'utf8');
    return [
      figure('the latest turn', latest, 1_000),
      figure('all of it', whole),
      figure('the latest turn, once all is in the log', again, 1_000),
      figure(
        'the relay’s peak memory',
        Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1_000,
        150,
        'MB',
      ),
      figure('a hook’s start to the badge before the load, median', median(quiet)),
      figure('the same during the load', median(busy), Math.round(median(quiet) * MAX_SLOWDOWN)),
    ];
  } finally {
    await extension.close();
    await Promise.all([home.close(), listener.close()]);
    rmSync(folder, { recursive: true });
  }
}
