import { setTimeout } from 'node:timers/promises';
import { expect, streamed, test } from './support/fixtures';
import { UndebuggedBrowser } from './support/undebugged';

/** Three times as long as the browser lets an idle worker live. The wait itself is under test. */
const IDLE_MS = 90_000;

test('with no debugger, the badge is right after 90 s idle, and after a kill', async ({
  talosServer: talos,
}) => {
  test.setTimeout(240_000);
  const browser = await UndebuggedBrowser.launch();
  const badge = () => browser.peek(() => chrome.action.getBadgeText({}));
  try {
    await browser.open(talos.signInLink());
    await browser.peek(
      (connection) =>
        chrome.storage.local.set({ settings: { version: 1, connections: [connection] } }),
      talos.connection,
    );
    const session = await streamed(talos.start('Patient'));
    await setTimeout(IDLE_MS);
    expect(session.journal.cursors, 'the first stream is still the only one').toHaveLength(1);
    expect(session.journal.outlets).toHaveLength(1);
    session.approval('make');
    await expect.poll(badge).toBe('1');

    await browser.killWorker();
    await expect.poll(() => session.journal.outlets).toEqual([]);
    talos.start('Later').approval('make check');
    // Watched from the server, so that nothing but the extension's own alarm can wake it.
    await expect.poll(() => talos.streams.length, { timeout: 60_000 }).toBeGreaterThan(0);
    await expect.poll(badge).toBe('2');
  } finally {
    await browser.close();
  }
});
