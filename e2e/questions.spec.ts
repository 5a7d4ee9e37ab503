import { button, expect, test } from './support/fixtures';
import { DATABASE, RELEASE_NAME, TARGETS } from './support/requests';
import { form, questions, ScriptedInbox, waitingFor } from './support/scripted-inbox';

const OWN = { name: 'Your own answer' };

test('two ticks and typed words all arrive, and only on sending', async ({ extension, talos }) => {
  const wait = talos.start('Build').question(TARGETS);
  const popup = await extension.openPopup();
  await popup.getByRole('checkbox', { name: 'Linux' }).check();
  await popup.getByRole('checkbox', { name: 'macOS' }).check();
  await popup.getByRole('textbox', OWN).pressSequentially('and a BSD 1');
  expect(talos.accepted).toEqual([]);
  await button(popup, 'Send answer').click();
  expect((await wait.outcome).answers).toEqual({ targets: ['Linux', 'macOS', 'and a BSD 1'] });
});

test('Enter that confirms an input method’s conversion sends nothing', async ({
  extension,
  talos,
}) => {
  const wait = talos.start('Name').question(RELEASE_NAME);
  const popup = await extension.openPopup();
  await popup.getByRole('textbox', OWN).focus();
  await expect(button(popup, 'Send answer')).toBeEnabled();
  const input = await extension.context.newCDPSession(popup);
  await input.send('Input.imeSetComposition', {
    text: 'さくら',
    selectionStart: 3,
    selectionEnd: 3,
  });
  await input.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await input.send('Input.insertText', { text: '桜' });
  await popup.keyboard.press('Enter');
  expect((await wait.outcome).answers).toEqual({ name: '桜' });
});

test('the server’s limit is checked while typing, and nothing is cut', async ({
  extension,
  talos,
}) => {
  talos.start('Essay').question(RELEASE_NAME);
  const popup = await extension.openPopup();
  await popup.getByRole('textbox', OWN).fill('x'.repeat(4_003));
  await expect(popup.getByText('3 characters too long. The limit is 4,000.')).toBeVisible();
  await button(popup, 'Send answer').click();
  await expect(popup.getByRole('textbox', OWN)).toBeFocused();
  await expect(popup.getByRole('textbox', OWN)).toHaveValue('x'.repeat(4_003));
});

test('a draft outlives popup and worker, and is erased once settled', async ({
  extension,
  talos,
}) => {
  talos.start('Draft').question(DATABASE, TARGETS, RELEASE_NAME);
  let popup = await extension.openPopup();
  await popup.getByRole('radio', { name: 'Postgres' }).check();
  await popup.getByRole('checkbox', { name: 'Windows' }).check();
  await popup.getByRole('textbox', OWN).last().pressSequentially('Aurora');
  await popup.close();
  await extension.killWorker();

  popup = await extension.openPopup();
  await expect(popup.getByRole('radio', { name: 'Postgres' })).toBeChecked();
  await expect(popup.getByRole('checkbox', { name: 'Windows' })).toBeChecked();
  await expect(popup.getByRole('textbox', OWN).last()).toHaveValue('Aurora');
  await button(popup, 'Send answer').click();
  await expect
    .poll(async () =>
      Object.keys(await extension.stored()).filter((key) => key.startsWith('draft:')),
    )
    .toEqual([]);
});

test('two open pages share one draft', async ({ extension, talos }) => {
  const wait = talos.start('Shared').question(TARGETS);
  const inboxWindow = await extension.open('/popup.html?window');
  await expect(inboxWindow.getByRole('article')).toBeVisible();
  const popup = await extension.openPopup();
  await popup.getByRole('textbox', OWN).pressSequentially('and a BSD');
  await expect(inboxWindow.getByRole('textbox', OWN)).toHaveValue('and a BSD');
  await inboxWindow.getByRole('checkbox', { name: 'Linux' }).check();
  await button(inboxWindow, 'Send answer').click();
  expect((await wait.outcome).answers).toEqual({ targets: ['Linux', 'and a BSD'] });
});

test('odd questions are shown as written, and a secret is masked and never stored', async ({
  extension,
}) => {
  const options = [
    { label: 'Same', description: 'The first' },
    { label: 'Same', description: 'The second' },
    { label: 'Fast (Recommended)', recommended: true },
  ];
  const text = 'rm -r build\n  make docs';
  const details = { label: 'Context', text: 'Read me first.' };
  const inbox = await ScriptedInbox.open(extension, [
    waitingFor('Odd', questions({ text, options, details }, { options: [], secret: true })),
  ]);
  const { page } = inbox;
  expect(await page.locator('legend').first().innerText()).toBe(text);
  await expect(page.getByText('Read me first.')).toBeVisible();
  await expect(page.getByText('Recommended')).toHaveCount(1);
  await page.getByRole('radio').nth(1).check();
  await expect(page.getByRole('radio').first()).not.toBeChecked();
  await page.locator('[type=password]').fill('hunter2');
  await button(page, 'Send answer').click();
  await expect
    .poll(() => inbox.answers[0]?.answer.replies)
    .toEqual([
      { picked: ['Same'], ownWords: '' },
      { picked: [], ownWords: 'hunter2' },
    ]);
  expect(JSON.stringify(await extension.stored())).toMatch(/^(?!.*hunter2).*Same/);

  const elsewhere = { ...questions({}), choices: [], unanswerable: 'Answer in its terminal.' };
  await inbox.update({ put: [waitingFor('Watched', elsewhere)] });
  await expect(page.getByRole('article', { name: 'Watched' })).toBeFocused();
  await page.keyboard.press('1');
  await expect(page.getByRole('status')).toContainText('cannot be answered here');
  await expect(page.locator('article :is(input, textarea):is(:enabled, :checked)')).toHaveCount(0);
});

test('a form shows a field once its condition holds, and checks its pattern', async ({
  extension,
}) => {
  const when = [{ key: 'tagged', is: true, value: true }];
  const inbox = await ScriptedInbox.open(extension, [
    waitingFor(
      'Form',
      form(
        { key: 'tagged', label: 'Tag it', type: 'boolean', required: true },
        { key: 'tag', label: 'Version', type: 'text', required: true, pattern: '^v\\d+$', when },
      ),
    ),
  ]);
  const { page } = inbox;
  await expect(page.getByRole('textbox')).toHaveCount(0);
  await page.getByLabel('Tag it').check();
  await page.getByLabel('Version').fill('3');
  await expect(page.getByText('must match the pattern')).toBeVisible();
  await page.getByLabel('Version').fill('v3');
  await button(page, 'Send answer').click();
  await expect.poll(() => inbox.answers[0]?.answer.values).toEqual({ tagged: true, tag: 'v3' });
});

test('on a tall card, the box that takes the typing is never behind the buttons', async ({
  extension,
}) => {
  const asked = waitingFor('Tall', questions({}, {}, {}, {}));
  const inbox = await ScriptedInbox.openPaused(extension, [asked]);
  const { page } = inbox;
  const hiddenPixels = () =>
    page.locator('textarea:focus').evaluate((box) => {
      const actions = box.closest('article')?.querySelector('.actions') as Element;
      return box.getBoundingClientRect().bottom - actions.getBoundingClientRect().top;
    });
  for (const _ of asked.request.questions) {
    await page.keyboard.type('Mine');
    await page.keyboard.press('Shift+Enter');
    await page.keyboard.type('and more');
    await expect.poll(hiddenPixels).toBeLessThanOrEqual(0);
    await inbox.pause();
    await page.keyboard.press('Enter');
    await inbox.pause();
  }
  await expect.poll(() => inbox.answers).toHaveLength(1);
});
