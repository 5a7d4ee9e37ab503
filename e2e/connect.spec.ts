import type { Page } from '@playwright/test';
import { OpenCode2Simulator } from './servers/opencode-2/simulator';
import { serve } from './servers/serve';
import { downloadedText } from './support/downloads';
import { Extension } from './support/extension';
import { button, expect, expectAccessible, test } from './support/fixtures';

async function testAddress(options: Page, address: string, outcome: string): Promise<void> {
  await options.getByLabel('Address').fill(address);
  await button(options, 'Test').click();
  await expect(options.getByRole('form').getByRole('status')).toContainText(outcome);
}

test('the first run opens on install, sends a test request, and connects to an open TALOS tab', async ({
  talosServer: talos,
}) => {
  const extension = await Extension.launch();
  const options = extension.context
    .pages()
    .find((page) => page.url().endsWith('/options.html')) as Page;
  await expect(options.getByText('Alerts stop when it quits')).toBeVisible();
  await expect(options.getByRole('textbox', { name: 'Pairing link' })).toBeInViewport();
  await expectAccessible(options);

  const calls = await extension.recordCalls();
  await button(options, 'Send a test request').click();
  await expect(options.getByText('Sent. Click')).toBeVisible();
  expect(await calls.alerts()).toMatchObject([{ title: 'Test request', requireInteraction: true }]);
  expect(await extension.badge()).toBe('');

  await options.getByRole('radio', { name: 'TALOS' }).check();
  await extension.open(talos.signInLink());
  await expect(options.getByText('sent from your signed-in TALOS tab')).toBeVisible();
  await button(options, 'Connect').click();
  await expect(options.getByRole('region', { name: 'TALOS', exact: true })).toContainText(
    'Connected',
  );
  expect((await extension.stored()).settings).toMatchObject({
    alerts: { onFinish: true, onFailure: true },
  });
  const injected = await extension.probe.evaluate(async (url) => {
    const [{ id: tabId = 0 }] = await chrome.tabs.query({ url: `${url}/*` });
    const func = () => chrome.storage.local.get('settings').catch(String);
    return (await chrome.scripting.executeScript({ target: { tabId }, func }))[0].result;
  }, talos.url);
  expect(injected, 'what our script in a tab gets from storage').toContain('not allowed');
  await extension.close();
});

test('a link is redeemed once, after its permission, and pairing again renews', async ({
  extension,
}) => {
  const service = new OpenCode2Simulator();
  const { url, close } = await serve(service);
  const newLink = () => `${url}/auth/connect/${service.auth.newCode()}`;
  const redeemed = () => service.log.filter((line) => line.includes('/auth/connect/')).length;
  const options = await extension.open('/options.html');
  async function pair(text: string, outcome: string | RegExp) {
    await options.getByRole('textbox', { name: 'Pairing link' }).fill(text);
    await button(options, 'Pair').dblclick();
    await expect(options.getByText(outcome)).toBeVisible();
  }

  const link = newLink();
  // Stands in for Deny in the browser's prompt, which headless Chromium cannot show.
  await options.evaluate(() => Object.assign(chrome.permissions, { request: async () => false }));
  await pair(link, 'permission for 127.0.0.1 was refused');
  expect(redeemed()).toBe(0);

  await options.reload();
  await pair(` Open “${link}”. `, 'Paired with OpenCode');
  await expect(options.getByRole('region', { name: 'OpenCode' })).toContainText('Connected');
  expect(redeemed()).toBe(1);
  await pair(link, /link .*used/);

  service.auth.password = 'changed';
  const { settings, secrets } = await extension.stored();
  await pair(newLink(), 'Renewed the pairing with OpenCode');
  await expect(options.getByRole('region', { name: 'OpenCode' })).toContainText('Connected');
  expect((await extension.stored()).settings).toEqual(settings);
  expect((await extension.stored()).secrets).not.toEqual(secrets);
  await close();
});

test('the popup says how to begin, and offers the open tab too', async ({
  extension,
  talosServer: talos,
}) => {
  await extension.open(talos.signInLink());
  const popup = await extension.openPopup();
  await expect(button(popup, 'Add a connection')).toBeVisible();
  await button(popup, 'Watch only').click();
  await expect(popup.getByText('Nothing waiting')).toBeVisible();
  expect((await extension.stored()).settings).toMatchObject({
    connections: [{ url: talos.url, options: { watchOnly: true } }],
  });
});

test('a test names each cause, and a sign-in link loses its token', async ({
  extension,
  talosServer: talos,
  noorden,
}) => {
  const options = await extension.open('/options.html');
  await button(options, 'Add TALOS').click();
  await testAddress(options, 'ftp://host', 'not an http or https address');
  await testAddress(options, talos.url, 'Apri nel browser');
  await testAddress(options, noorden.url, 'it is not TALOS');
  await noorden.close();
  await testAddress(options, noorden.url, 'Nothing is listening');

  await extension.open(talos.signInLink());
  await testAddress(options, ` ${talos.signInLink().replace('http://', '')} `, 'It works');
  await button(options, 'Save').click();
  await expect(options.getByText('Connected')).toBeVisible();
  expect(JSON.stringify(await extension.stored())).not.toContain(talos.token);
});

test('a connection is added, paused, edited and removed', async ({ extension, noorden }) => {
  noorden.askConfirmation(noorden.addSession(), 'bash', { command: 'make' });
  const options = await extension.open('/options.html');
  await button(options, 'Add Noorden').click();
  await options.getByLabel('API key').fill('wrong');
  await testAddress(options, `${noorden.url}/`, 'key');
  await options.getByLabel('API key').fill(` ${noorden.key} `);
  await expect(options.getByRole('form').getByRole('status'), 'an outdated result').toBeEmpty();
  await button(options, 'Save').click();
  await extension.expectBadge('1');

  await button(options, 'Pause').click();
  await extension.expectBadge('');
  await button(options, 'Resume').click();
  await extension.expectBadge('1');

  await button(options, 'Edit').click();
  await options.getByLabel('Address').fill('http://192.0.2.1:8080');
  await expect(options.getByLabel('API key'), 'a key stays with its own server').toBeEmpty();
  await expect(options.getByText('plain http beyond this machine')).toBeVisible();
  await options.getByLabel('Address').fill(noorden.url);
  await options.getByLabel('Name').fill('Claims');
  const other = await extension.open('/options.html');
  await button(other, 'Mute').click();
  await button(other, 'Edit').click();
  await other.getByLabel('Tools never for people').fill('audit');
  await button(other, 'Save').click();
  await expect(options.getByLabel('Tools never for people')).toHaveValue('audit');
  await button(options, 'Save').click();
  await expect(options.getByRole('region', { name: 'Claims' })).toContainText('Connected');
  expect((await extension.stored()).settings).toMatchObject({
    connections: [{ name: 'Claims', muted: true, options: { neverTools: 'audit' } }],
  });

  await button(options, 'Remove').click();
  await button(options.getByRole('dialog'), 'Remove').click();
  await extension.expectBadge('');
  expect(await extension.stored()).toMatchObject({ settings: { connections: [] } });
  expect((await extension.stored()).secrets).toEqual({});
});

test('another host is not contacted until its permission is granted, which goes with its last use', async ({
  noorden,
}) => {
  const extension = await Extension.launch({
    args: ['--host-resolver-rules=MAP agents.test 127.0.0.1', '--no-proxy-server'],
  });
  await extension.configure([
    { ...noorden.connection, url: noorden.url.replace('127.0.0.1', 'agents.test') },
  ]);
  const options = await extension.open('/options.html');
  await expect(options.getByText('has not allowed access to agents.test')).toBeVisible();
  await extension.expectBadge('!');
  expect(noorden.requests).toEqual([]);

  // Stands in for Allow in the browser's prompt, which headless Chromium cannot show.
  const manager = await extension.open('chrome://extensions');
  await manager.evaluate(
    `chrome.developerPrivate.addHostPermission('${new URL(options.url()).host}', 'http://agents.test/*')`,
  );
  await button(options, 'Grant access').click();
  await expect(options.getByText('Connected')).toBeVisible();

  const isGranted = () =>
    options.evaluate(() => chrome.permissions.contains({ origins: ['http://agents.test/*'] }));
  await button(options, 'Edit').click();
  await options.getByLabel('Address').fill(noorden.url);
  await options.getByLabel('API key').fill(noorden.key);
  await button(options, 'Save').click();
  await expect.poll(isGranted).toBe(false);

  await button(options, 'Edit').click();
  await options.getByLabel('API key').fill(noorden.key.toUpperCase());
  await testAddress(options, noorden.url.replace('127.0.0.1', 'agents.test'), 'key');
  expect(await isGranted()).toBe(true);
  await button(options, 'Cancel').click();
  await expect.poll(isGranted).toBe(false);
  await extension.close();
});

test('settings are exported without secrets, and imported again', async ({
  extension,
  noorden,
}) => {
  await extension.configure([noorden.connection], { alerts: { reminderMinutes: 7 } });
  const options = await extension.open('/options.html');
  const text = await downloadedText(options, 'Export settings');
  expect(text).not.toContain(noorden.key);

  await extension.configure([]);
  const upload = (content: string) =>
    options.getByLabel('Import settings').setInputFiles({
      name: 's.json',
      mimeType: 'application/json',
      buffer: Buffer.from(content),
    });
  await upload(text.slice(0, 40));
  await expect(options.getByText('Nothing was imported. The file is not JSON')).toBeVisible();
  await upload(`\uFEFF${text.replaceAll('\n', '\r\n')}`);
  await expect(options.getByLabel('Remind once')).toHaveValue('7');
  expect((await extension.stored()).settings).toEqual(JSON.parse(text));
});

for (const [fault, settings, words] of [
  ['damaged', { version: 1, connections: 'oops' }, 'damaged at “connections”'],
  ['from a newer version', { version: 2, servers: [] }, 'from a newer Session Companion'],
] as const) {
  test(`settings that are ${fault} are reported, and never overwritten`, async ({ extension }) => {
    await extension.store({ settings });
    await extension.expectBadge('!');
    const popup = await extension.openPopup();
    await button(popup, 'Pause alerts for 1 h').click();
    await expect(popup.getByRole('status')).toContainText('Not saved');
    await popup.close();
    const options = await extension.open('/options.html');
    await expect(options.getByRole('alert')).toContainText(words);
    expect((await extension.stored()).settings).toEqual(settings);

    await button(options, 'Start afresh').click();
    await button(options.getByRole('dialog'), 'Start afresh').click();
    await expect(button(options, 'Add TALOS')).toBeVisible();
    const storedValues = async () => Object.values(await extension.stored());
    expect((await extension.stored()).settings).toBeUndefined();
    expect(await storedValues()).toContainEqual({ settings });
    await button(options, 'Erase old settings').click();
    await button(options, 'Erase').click();
    await expect.poll(storedValues).not.toContainEqual({ settings });
  });
}

test('the event log is shown, turned off and cleared', async ({ extension, talos }) => {
  talos.start('Talker').say('one two three');
  const options = await extension.open('/options.html');
  await expect(options.getByText(/^[1-9]\d* events/)).toBeVisible();
  await options.getByLabel('Keep a log').click();
  await expect(options.getByText('still holds what was logged')).toBeVisible();
  await options.getByLabel('Keep events for').selectOption('1 day');
  await button(options, 'Clear the log').click();
  await button(options, 'Clear').click();
  await expect(options.getByText('0 events, 0.0 MB', { exact: true })).toBeVisible();
  expect((await extension.stored()).settings).toMatchObject({
    log: { enabled: false, maxDays: 1, maxMegabytes: 256 },
  });
});
