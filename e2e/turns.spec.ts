import type { Locator, Page } from '@playwright/test';
import type { FileChange } from '../lib/model/request';
import {
  answer,
  button,
  card,
  expect,
  expectAccessible,
  openSession,
  streamed,
  test,
} from './support/fixtures';
import { lines, ScriptedInbox, turnOf } from './support/scripted-inbox';

const region = (page: Page, name: string) => page.getByRole('region', { name });
const changes = (turn: Locator) => turn.getByRole('button', { name: /^Changes/ });
const replyBox = (within: Page | Locator) => within.getByRole('textbox', { name: 'Reply' });

test('a turn is reviewed by keys alone, and its remarks arrive as one message', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Edits', { prompt: 'Raise the limit.' }));
  const heard: string[] = [];
  session.onMessage = (text) => heard.push(text);
  session.write('src/limit.ts', 'limit = 1\n', 'limit = 2\n');
  session.write('src/limit.ts', 'limit = 2\n', 'limit = 3\n');
  const helper = talos.start('Helper', { parent: session });
  helper.write('notes.md', null, 'Raised.\n');
  helper.call('shell', { comando: 'npm test' })('1 failed', { exitCode: 1 });
  helper.finish();
  session.finish();

  const popup = await extension.openPopup();
  const turn = region(popup, 'Edits');
  await expect(turn).toContainText('Raise the limit.');
  await expect(changes(turn)).toHaveText('Changes 2 files +2 −1 · 1 command failed');
  const press = async (...keys: string[]) => {
    for (const key of keys) await popup.keyboard.press(key);
  };
  await press('ArrowRight');
  await expect(turn.getByRole('list', { name: 'Commands' })).toHaveText('npm testFailed');
  await press('ArrowDown', 'ArrowDown', 'ArrowRight');
  await expect(turn.locator('.diff-line')).toHaveText([/limit = 1/, /limit = 3/]);
  await expectAccessible(popup);
  await press('ArrowDown', 'Enter');
  await popup.keyboard.type('Who set this?');
  await press('Escape', 'ArrowDown', 'Enter');
  await popup.keyboard.type('Too low.');
  await press('Shift+Enter');
  await popup.keyboard.type('Try 10.');
  expect(heard).toEqual([]);
  await press('Enter');
  await expect
    .poll(() => heard)
    .toEqual([
      '> src/limit.ts:1 (removed): limit = 1\nWho set this?\n\n> src/limit.ts:1: limit = 3\nToo low.\nTry 10.',
    ]);
  await expect(popup.getByText('Nothing waiting')).toBeVisible();
});

test('a large review opens in a tab, shares the draft, and hands it back if the turn goes', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Large'));
  for (let index = 100; index < 160; index++)
    session.write(
      `src/${index}.ts`,
      null,
      lines(30, (line) => `file ${index} line ${line}`),
    );
  session.finish();
  const popup = await extension.openPopup();
  await replyBox(popup).fill('Two things.');
  const [tab] = await Promise.all([
    extension.context.waitForEvent('page'),
    popup
      .getByRole('link', { name: 'Review in a tab' })
      .click()
      // The popup closes during the click.
      .catch(() => {}),
  ]);
  await expect(tab.getByText('file 100 line 1', { exact: true })).toBeVisible();
  await tab.getByRole('navigation').getByRole('button', { name: '159.ts' }).click();
  const line = tab.getByText('file 159 line 2', { exact: true });
  await expect(line).toBeInViewport();
  await line.click();
  const typed = 'Two things.\n\n> src/159.ts:2: file 159 line 2\n';
  await expect(replyBox(tab)).toHaveValue(typed);
  await expectAccessible(tab);

  session.begin('Something else.');
  await expect(tab.getByRole('textbox', { name: 'Unsent text' })).toHaveValue(typed);
  await expect(line).toBeVisible();
});

test('each card says how its turn went, what it lacks, and where its terminal is', async ({
  extension,
}) => {
  const inbox = await ScriptedInbox.open(extension, []);
  const { page } = inbox;
  const small: FileChange = { type: 'change', path: 'a.ts', before: 'a\n', after: 'b\n' };
  const calls: unknown[] = [];
  let work: object = { error: 'Nothing answers.' };
  inbox.onCall = ({ name, args }) => {
    if (name === 'goToTerminal') calls.push(...args);
    return { readWork: work, goToTerminal: { status: 'done' } }[name as string] ?? [];
  };
  const { source } = turnOf('No route');
  const terminal = { place: 'tmux work:2', canFocus: true };
  const long = `## Summary\n\n${lines(40, (line) => `Step ${line} is done.\n`)}\nShall I **push**?`;
  await inbox.update({
    turns: [
      turnOf('Good', {
        message: '## Summary\n\n**2 tests** now pass.',
        startedAt: Date.now() - 730_000,
      }),
      turnOf('Asking', { message: long }),
      turnOf('Serving', { message: 'It is up.', stillRunning: ['npm run dev'] }),
      turnOf('Broken', { ending: 'failed', error: 'Bad key (401)', hasWork: false }),
      turnOf('No route', { reply: undefined, source: { ...source, terminal } }),
    ],
  });
  const rows = page.getByRole('navigation', { name: 'Your turn' }).getByRole('link');
  await expect(rows).toContainText([
    'Finished: 2 tests now pass.',
    'Asks you: Shall I push?',
    'Paused: Still running: npm run dev',
    'Failed: Bad key (401)',
    'Finished',
  ]);
  const shapes = await rows.locator('path').evaluateAll((all) => all.map((one) => one.outerHTML));
  expect(new Set(shapes).size).toBe(4);
  await expect(region(page, 'Good')).toContainText('Finished after 2 min');
  await expect(region(page, 'Serving')).toContainText(/Still running\s*npm run dev/);
  await expect(changes(region(page, 'Broken'))).toHaveCount(0);

  await rows.nth(1).click();
  await expect(region(page, 'Asking').locator('.closing-question')).toHaveText('Shall I push?');
  await button(page, 'Show the whole message').click();
  await region(page, 'Asking').getByText('Step 40 is done.').click();

  await changes(region(page, 'Good')).click();
  await expect(region(page, 'Good')).toContainText('could not be read. Nothing answers.');
  work = { work: { changes: [small], commands: [], omitted: ['dump.sql'] } };
  await button(page, 'Try again').click();
  await expect(region(page, 'Good')).toContainText(/over 8 MB.*1 file.*dump.sql Diff left out/);

  const noRoute = region(page, 'No route');
  await expect(noRoute).toContainText('cannot take a reply from here');
  await expect(replyBox(noRoute)).toHaveCount(0);
  await button(noRoute, 'Go to terminal').click();
  await expect.poll(() => calls).toEqual([{ connectionId: 'desk', sessionId: 'No route' }]);
});

test('in Sessions, Enter sends, and a result names its command and goes with its turn', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Steered'));
  const heard: string[] = [];
  session.onMessage = (text) => heard.push(text);
  session.finish();
  const popup = await extension.openPopup();
  await expect(region(popup, 'Steered')).toBeVisible();
  await openSession(popup, 'Steered');
  const box = popup.getByRole('textbox', { name: 'Message' });
  const sent = popup.getByRole('status').getByText('Sent.', { exact: true });
  async function send(text: string) {
    await box.pressSequentially(text);
    await box.press('Enter');
    await expect(sent).toBeVisible();
  }
  await box.fill('One');
  await box.press('Shift+Enter');
  await send('Two');
  expect(heard).toEqual(['One\nTwo']);
  session.say('Both done.');
  session.finish();
  await expect(sent).toBeHidden();

  await send('Three');
  await button(popup, 'Stop').click();
  await button(popup.getByRole('dialog'), 'Stop').click();
  await expect.poll(() => session.running).toBe(false);
  await expect(sent).toBeHidden();
});

test('of a hundred turns, only those near the view are formatted and read', async ({
  extension,
}) => {
  const inbox = await ScriptedInbox.open(extension, []);
  const read: unknown[] = [];
  inbox.onCall = ({ name, args }) => {
    if (name !== 'readWork') return [];
    read.push(...args);
    return { work: { changes: [], commands: [], omitted: [] } };
  };
  const message = lines(30, (line) => `- **Step ${line}** is done.`);
  const turns = Array.from({ length: 100 }, (_, index) => turnOf(`Turn ${index}.`, { message }));
  await inbox.update({ turns });
  await inbox.page.getByRole('link', { name: 'Turn 80.' }).click();
  const turn = region(inbox.page, 'Turn 80.');
  await expect(turn.getByRole('strong')).toHaveCount(30);
  await expect(changes(turn)).toHaveText('Changes No files');
  await expect(button(turn, 'Done')).toBeInViewport();
  expect(read.length).toBeLessThan(10);
  expect(await replyBox(inbox.page).count()).toBeLessThan(30);
  expect(await inbox.page.locator('.markdown').count()).toBeLessThan(10);

  for (const next of ['Turn 81.', 'Turn 82.', 'Turn 83.']) {
    await inbox.page.keyboard.press('ArrowDown');
    await expect(region(inbox.page, next)).toBeFocused();
    await expect(button(region(inbox.page, next), 'Done')).toBeInViewport();
    await expect(region(inbox.page, next).getByRole('strong')).toHaveCount(30);
  }
});

test('while nothing can be stored, a notice says so, and the draft and History wait', async ({
  extension,
  talos,
}) => {
  (await streamed(talos.start('Ended'))).finish();
  talos.start('Asking').approval('make');
  const popup = await extension.open('/popup.html?window');
  const fillDisk = () => {
    const { local } = chrome.storage;
    const disk = { isFull: true };
    const set = local.set.bind(local) as (...args: unknown[]) => unknown;
    Object.assign(local, {
      set(...args: unknown[]) {
        if (disk.isFull) throw new Error('IO error: FILE_ERROR_NO_SPACE');
        return set(...args);
      },
    });
    return disk;
  };
  const disks = [
    await popup.evaluateHandle(fillDisk),
    await extension.worker.evaluateHandle(fillDisk),
  ];
  await replyBox(popup).fill('Keep this');
  await answer(card(popup, 'Asking'), 'Allow once');
  const notice = popup.getByRole('alert').filter({ hasText: 'Cannot save' });
  await expect(notice).toContainText(/drafts.*History/);
  for (const name of ['History', 'Inbox']) await popup.getByRole('tab', { name }).click();
  await expect(replyBox(popup)).toHaveValue('Keep this');

  for (const disk of disks) await disk.evaluate((it) => Object.assign(it, { isFull: false }));
  await expect(notice).toBeHidden();
  await popup.reload();
  await expect(replyBox(popup)).toHaveValue('Keep this');
  expect((await extension.stored()).history).toMatchObject({ decisions: [{ session: 'Asking' }] });
});

test('once sounds are turned on, an alert plays its own in a hidden page', async ({
  extension,
  talos,
}) => {
  const options = await extension.open('/options.html');
  await options.getByLabel('Alert when a session fails').check();
  await options.getByLabel('Play a sound').check();
  const session = await streamed(talos.start('Broken'));
  const calls = await extension.recordCalls();
  const played = await extension.worker.evaluateHandle(() => {
    const urls: string[] = [];
    const { createDocument } = chrome.offscreen;
    Object.assign(chrome.offscreen, {
      createDocument: (page: Parameters<typeof createDocument>[0]) =>
        createDocument(page).then(() => urls.push(page.url)),
    });
    return urls;
  });
  session.fail('Bad key');
  await expect.poll(() => played.jsonValue()).toEqual(['/sound.html?failure']);
  expect(await calls.alerts()).toMatchObject([{ message: 'Bad key', silent: true }]);
});
