import { DESKTOP_PROGRAMS, startDesktop } from './support/desktop';
import { Extension } from './support/extension';
import { button, card, expect, needs, streamed, test } from './support/fixtures';
import { DATABASE } from './support/requests';

/** Headless Chromium has nothing to click, so the event is fired by hand. */
function fire(extension: Extension, event: 'onClicked' | 'onButtonClicked', ...args: unknown[]) {
  return extension.worker.evaluate(
    ([event, args]) =>
      (chrome.notifications[event] as unknown as { dispatch(...all: unknown[]): void }).dispatch(
        ...args,
      ),
    [event, args] as const,
  );
}

test('only a short, plain request gets answer buttons', async ({ extension, talos }) => {
  const calls = await extension.recordCalls();
  talos.start('Short').approval('npm test');
  talos.start('Long').approval(`echo ${'x'.repeat(60)}`);
  talos.start('Choice').question({ ...DATABASE, options: [{ label: 'Yes' }, { label: 'No' }] });
  await expect.poll(() => calls.alerts()).toHaveLength(3);
  const buttons = (await calls.alerts()).map(({ buttons = [] }) =>
    buttons.map(({ title }) => title).join(),
  );
  expect(buttons.sort()).toEqual(['Allow,Deny', 'Review', 'Yes,No']);
});

test('a button’s unconfirmed answer is reported, and closing answers nothing', async ({
  extension,
  talos,
}) => {
  const calls = await extension.recordCalls();
  talos.start('Short').approval('npm test');
  await expect.poll(() => extension.notifications()).toHaveLength(1);
  const [id] = await extension.notifications();
  talos.intercept = ({ method }) =>
    method === 'POST' ? new Response('', { status: 500 }) : undefined;
  await fire(extension, 'onButtonClicked', id, 0);
  await expect
    .poll(async () => (await calls.alerts()).at(-1)?.title)
    .toBe('Your answer was not confirmed');

  talos.intercept = undefined;
  await extension.probe.evaluate((id) => chrome.notifications.clear(id), id);
  await button(await extension.openPopup(), 'Deny').click();
  await expect.poll(() => talos.accepted.map(({ body }) => body.approvato)).toEqual([false]);
});

test('a click leads to its request', async ({ extension, talos }) => {
  talos.start('First').approval('make');
  await extension.expectBadge('1');
  const session = talos.start('Second');
  const id = `desk/${session.id}/${session.question(DATABASE).id}`;
  await expect.poll(() => extension.notifications()).toContain(id);
  const [popup] = await Promise.all([
    extension.context.waitForEvent('page'),
    fire(extension, 'onClicked', id),
  ]);
  await expect(card(popup, 'Second')).toBeFocused();
});

test('a burst becomes one summary', async ({ extension, talos }) => {
  for (let index = 0; index < 8; index++) talos.start(`Agent ${index}`).approval('make');
  await extension.expectBadge('8');
  await expect.poll(() => extension.notifications()).toEqual(['summary']);
});

test('no alert for a request settled at once, seen in the popup, or muted', async ({
  extension,
  talos,
}) => {
  const calls = await extension.recordCalls();
  const quick = await streamed(talos.start('Quick'));
  quick.settle(quick.approval('settled at once'), { approvato: true });
  const muted = talos.start('Muted');
  const popup = await extension.openPopup();
  await expect(popup.getByText('Nothing waiting')).toBeVisible();
  talos.start('Seen').approval('seen in the popup');
  await expect(card(popup, 'Seen')).toBeVisible();
  await expect(popup.locator('[aria-live]')).toHaveText('New request from Seen.');
  await popup.getByRole('tab', { name: 'Sessions' }).click();
  await popup.getByRole('button', { name: 'Muted' }).click();
  await button(popup, 'Mute alerts').click();
  await expect(button(popup, 'Unmute alerts')).toBeVisible();
  await popup.close();
  muted.approval('muted');
  await extension.expectBadge('2');

  talos.start('Last').approval('the only alert');
  await expect
    .poll(async () => (await calls.alerts()).map(({ message }) => message))
    .toEqual(['the only alert']);

  const { panel } = await extension.openPanel();
  await panel.getByRole('searchbox', { name: 'Filter events' }).fill(`req-${quick.id}-`);
  for (const type of ['ApprovalRequested', 'ApprovalResolved']) {
    await expect(panel.getByRole('row', { name: type })).toHaveCount(1);
  }
});

test('alert settings hide details, and announce a finish', async ({ extension, talos }) => {
  const options = await extension.open('/options.html');
  await options.getByLabel('Hide details').click();
  await options.getByLabel('Alert when a session finishes').click();
  await expect(options.getByRole('checkbox', { checked: true })).toHaveCount(3);
  const calls = await extension.recordCalls();
  const done = await streamed(talos.start('Private work'));
  talos.start('Private plans').approval('cat private');
  await expect.poll(() => calls.alerts()).toHaveLength(1);
  done.finish();
  await expect.poll(() => calls.alerts()).toHaveLength(2);
  expect(JSON.stringify(await calls.alerts())).not.toMatch(/private/i);
});

test('on a real desktop, a button wakes the worker and answers, and shortcuts open the inbox', async ({
  talosServer: talos,
}) => {
  needs(...DESKTOP_PROGRAMS);
  const desktop = await startDesktop();
  const extension = await Extension.launch({ headless: false, env: desktop.env });
  try {
    await extension.closeOptions();
    const options = await extension.open('/options.html');
    await button(options, 'Send a test request').click();
    await expect.poll(desktop.shown).toBe(1);
    desktop.press('It reached me');
    await expect(options.getByText('It reached you')).toBeVisible();
    await expect.poll(desktop.shown).toBe(0);
    await extension.closeOptions();

    await extension.open(talos.signInLink());
    await extension.configure([talos.connection]);
    const wait = talos.start('Desktop').approval('make clean');
    await expect.poll(desktop.shown).toBe(1);
    await extension.killWorker();
    desktop.press('Deny');
    await expect.poll(() => talos.accepted).toHaveLength(1);
    expect(await wait.outcome).toMatchObject({ approvato: false });
    await extension.expectBadge('');
    await expect.poll(desktop.shown).toBe(0);

    const shortcuts = await extension.probe.evaluate(() => chrome.commands.getAll());
    expect(shortcuts.map(({ shortcut }) => shortcut)).toEqual(['Alt+Shift+S', 'Ctrl+Shift+9']);
    desktop.key('ctrl+shift+9');
    await expect
      .poll(() => extension.context.pages().map((page) => page.url()))
      .toContain(extension.url('/popup.html?window'));
  } finally {
    await extension.close();
    desktop.close();
  }
});
