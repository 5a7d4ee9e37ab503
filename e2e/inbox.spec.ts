import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { OpenCode2Simulator } from './servers/opencode-2/simulator';
import { serve } from './servers/serve';
import { CHROME_BUILD } from './support/chromium';
import { button, card, expect, steady, streamed, test } from './support/fixtures';
import { edit } from './support/requests';
import { command, lines, ScriptedInbox, waitingFor } from './support/scripted-inbox';

test('the scripts that run before the first card are small', () => {
  const page = readFileSync(join(CHROME_BUILD, 'popup.html'), 'utf8');
  const scripts = page.match(/(?<=")\/[^"]+\.js(?=")/g) ?? [];
  const bytes = scripts.reduce((sum, path) => sum + statSync(join(CHROME_BUILD, path)).size, 0);
  expect(scripts).not.toEqual([]);
  expect(bytes).toBeLessThan(140_000);
});

test('one key shows what led to a request, which links to its session and its events', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Curious', { prompt: 'Publish it.' }));
  session.call('shell', { comando: 'git status' })('clean');
  session.say(`It starts here. ${'And it goes on. '.repeat(20)}`);
  session.approval('git push --force');
  const popup = await extension.openPopup();
  await expect(card(popup, 'Curious')).toContainText('Force-pushes');
  await expect(popup.getByRole('navigation')).toHaveCount(0);
  await expect(popup.getByRole('checkbox')).toHaveCount(0);
  expect((await card(popup, 'Curious').boundingBox())?.height).toBeLessThanOrEqual(170);

  await popup.keyboard.press('ArrowRight');
  await expect(card(popup, 'Curious')).toContainText(/Publish it.*It starts here.*git status/);
  await expect(popup.getByRole('link', { name: 'Inspect' })).toHaveAttribute(
    'href',
    `/panel.html?connection=desk&session=${session.id}`,
  );
  await popup.getByRole('link', { name: 'Show session' }).click();
  await expect(popup.getByRole('button', { name: 'Curious', expanded: true })).toBeVisible();
});

test('a new request takes the keys from an ended turn, unless a reply is begun', async ({
  extension,
  talos,
}) => {
  const [ended, asking] = [
    await streamed(talos.start('Ended')),
    await streamed(talos.start('Asking')),
  ];
  ended.finish('Done.');
  const popup = await extension.open('/popup.html?window');
  const turn = popup.getByRole('region', { name: 'Ended' });
  await expect(turn).toBeFocused();

  const first = asking.approval('make');
  await expect(card(popup, 'Asking')).toBeFocused();
  await steady(popup);
  await popup.keyboard.press('a');
  expect(await first.outcome).toMatchObject({ approvato: true });

  await expect(turn).toBeFocused();
  await popup.keyboard.type('Now test');
  asking.approval('make test');
  await expect(card(popup, 'Asking')).toBeVisible();
  await popup.keyboard.type(' it all');
  await expect(turn.getByRole('textbox', { name: 'Reply' })).toHaveValue('Now test it all');
});

test('a turn that ended can be replied to or marked done, in the side panel too', async ({
  extension,
  talos,
}) => {
  const [asking, broken] = [talos.start('Asking'), talos.start('Broken')];
  await Promise.all([streamed(asking), streamed(broken)]);
  const messages: string[] = [];
  asking.onMessage = (text) => messages.push(text);
  asking.say('Shall I **go on**?');
  asking.finish('Shall I **go on**?');
  broken.fail('The model said 401.');

  const popup = await extension.openPopup();
  const [panel] = await Promise.all([
    extension.context.waitForEvent('page'),
    // The popup closes during the click.
    button(popup, 'Open in the side panel')
      .click()
      .catch(() => {}),
  ]);
  await expect(panel).toHaveURL(/sidepanel.html$/);
  const region = (name: string) => panel.getByRole('region', { name });
  await expect(region('Asking').getByRole('strong')).toHaveText('go on');
  await expect(region('Broken')).toContainText('The model said 401.');
  await expect(panel.getByRole('article')).toHaveCount(0);
  await expect(panel.getByText('look away')).toHaveCount(0);

  await button(region('Broken'), 'Done').click();
  await expect(region('Asking')).toBeFocused();
  await expect(region('Broken')).toHaveCount(0);
  await panel.keyboard.type('1. Yes, do');
  await expect(panel.getByRole('textbox', { name: 'Reply' })).toHaveValue('1. Yes, do');
  await button(panel, 'Send').click();
  await expect.poll(() => messages).toEqual(['1. Yes, do']);
  await expect(panel.getByText('Nothing waiting')).toBeVisible();
  await expect(panel.getByRole('textbox')).toHaveCount(0);

  const icons = await extension.worker.evaluateHandle(() => {
    const { setIcon } = chrome.action;
    const shown: unknown[] = [];
    const record = (icon: { path: never }) => setIcon(icon).then(() => shown.push(icon.path));
    Object.assign(chrome.action, { setIcon: record });
    return shown;
  });
  await extension.configure([
    talos.connection,
    { ...talos.connection, id: 'b', name: 'Laptop', url: 'http://127.0.0.1:1', paused: true },
  ]);
  await expect(panel.getByText('Laptop is paused')).toBeVisible();
  await expect
    .poll(() => icons.evaluate((shown) => shown.at(-1)))
    .toEqual({ 16: '/icon/16-paused.png', 32: '/icon/32-paused.png' });
  await expect(panel.getByText('Nothing waiting')).toHaveCount(0);
});

test('the edits of one step read as one change, and are allowed together', async ({
  extension,
}) => {
  const change = (path: string, more = {}) =>
    waitingFor('Rename', {
      stepId: 'step',
      details: [{ type: 'change', path, before: 'a\n', after: 'b\n' }],
      ...more,
    });
  const [first, other, second] = [
    change('a.ts'),
    waitingFor('Other', command('make')),
    change('b.ts'),
  ];
  const held = change('.env', { needsCard: true });
  const inbox = await ScriptedInbox.open(extension, [first, other, second, held], {
    width: 900,
    height: 1_000,
  });
  const step = inbox.page.getByRole('group', { name: 'One change in Rename' });
  await expect(step.getByRole('link')).toHaveText(['a.ts', 'b.ts', '.env']);
  await expect(step.getByRole('article')).toHaveCount(3);
  await expect(step.getByRole('checkbox')).toHaveCount(2);
  await expect(step.locator('[data-loading]')).toHaveCount(0);
  await button(step, 'Allow 2 of 3').click();
  await expect(inbox.page.getByRole('status')).toHaveText('Allowed 2 of 2');
  expect(inbox.answers.map(({ key }) => key)).toEqual([first.key, second.key]);
});

test('a tall card keeps its buttons and what became of its answer in view', async ({
  extension,
}) => {
  const markdown = lines(80, (line) => `${line}. Step`);
  const inbox = await ScriptedInbox.open(extension, [
    waitingFor('Tall', { kind: 'plan', revision: 1, markdown }),
  ]);
  const { page } = inbox;
  for (const [status, words] of [
    ['failed', 'Not sent'],
    ['unknown', 'Not confirmed'],
  ] as const) {
    let finish = (): void => {};
    inbox.onAnswer = () =>
      new Promise((resolve) => {
        finish = () => resolve({ status, message: 'The reason.' });
      });
    const sent = inbox.answers.length;
    // Playwright scrolls while it waits to click, and this test is about what scrolls.
    await expect(button(page, 'Request changes')).toBeEnabled();
    await button(page, 'Request changes').click();
    await expect(page.getByText('Sending…')).toBeInViewport();
    await expect.poll(() => inbox.answers.length).toBe(sent + 1);
    finish();
    await expect(page.getByRole('alert')).toHaveText(`${words}. The reason.`);
    await expect(page.getByRole('alert')).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole('status')).toHaveText(`${words}: Tall`);
  }
  await expect(page.getByRole('heading', { name: 'Tall' })).toBeInViewport();
});

test('of a thousand requests the oldest hundred are drawn, and the rest on the way', async ({
  extension,
}) => {
  const waiting = Array.from({ length: 1_000 }, (_, index) =>
    waitingFor(`Agent ${index + 1}`, command('make')),
  );
  const { page } = await ScriptedInbox.open(extension, waiting);
  await expect(page.locator('article')).toHaveCount(100);
  await page.locator('nav').getByText('900 more').scrollIntoViewIfNeeded();
  await page.locator('nav a', { hasText: 'Agent 150' }).click();
  await expect(page.locator('article:focus')).toContainText('Agent 150');
  await expect(page.locator('article:focus')).toBeInViewport({ ratio: 1 });
});

test('fifty edits of a 1 MB file get fifty cards, each loaded when in view', async ({
  extension,
  talos,
}) => {
  const text = lines(20_000, (line) => `${line}`.padEnd(49, '.'));
  const change = edit('big.txt', text, text.replace('\n500.', '\nchanged.'));
  const waits = Array.from({ length: 50 }, (_, index) =>
    talos.start(`Big ${index}`).approval(change),
  );
  await extension.expectBadge('50', 60_000);
  const popup = await extension.openPopup();
  await expect(button(popup, 'Allow once')).toHaveCount(50, { timeout: 60_000 });
  await popup.getByRole('navigation').getByRole('link').first().click();
  await expect(popup.getByRole('article').first()).toContainText('changed');
  expect(await popup.locator('[data-loading]').count()).toBeGreaterThan(25);
  await steady(popup);
  await button(popup, 'Allow once').first().click();
  expect(await Promise.race(waits.map(({ outcome }) => outcome))).toMatchObject({
    approvato: true,
  });
});

test('a step’s note reaches OpenCode, and its next step is allowed at once', async ({
  extension,
}) => {
  const service = new OpenCode2Simulator();
  const { url, close } = await serve(service);
  const session = service.create('Rename');
  const propose = () => ['a.ts', 'b.ts'].map((path) => session.write(path, 'text'));
  const first = propose();
  await extension.configure([
    { id: 'code', kind: 'opencode', name: 'Code', url, secret: service.auth.password },
  ]);
  const page = await extension.open('/popup.html?window');
  await expect(page.getByRole('article')).toHaveCount(2);
  await button(page, 'Request changes').first().click();
  await page.keyboard.type('Keep the old name.');
  await button(page, 'Request changes').first().click();
  await expect.poll(() => first[0].message).toContain('Keep the old name.');
  await expect(page.getByRole('article')).toHaveCount(0);

  const second = propose();
  await expect(page.locator('.diff')).toHaveCount(2);
  await button(page, 'Allow all 2').click();
  await expect.poll(() => second.map(({ outcome }) => outcome)).toEqual(['allowed', 'allowed']);
  await close();
});
