import { button, card, expect, steady, streamed, test } from './support/fixtures';
import { RELEASE_NAME } from './support/requests';
import { command, form, questions, ScriptedInbox, waitingFor } from './support/scripted-inbox';

const UNSENT = { name: 'Unsent text' };

test('what is typed on a card arrives exactly, whatever it starts with', async ({ extension }) => {
  const inbox = await ScriptedInbox.openPaused(extension, []);
  const words = (ownWords: string) => ({ replies: [{ picked: [], ownWords }] });
  const days = { key: 'days', label: 'Days', required: true, default: 1 };
  const json = '{"ok": true}';
  for (const [request, text, answer] of [
    [questions({}), '3.1.0-rc1', words('3.1.0-rc1')],
    [questions({ multiple: true }), '42.50 EUR', words('42.50 EUR')],
    [questions({ multiple: true }), '2 days', words('2 days')],
    [questions({}), '/srv/build', words('/srv/build')],
    [questions({}), '12', words('12')],
    [questions({ options: [] }), '7', words('7')],
    [questions({}), '2', { replies: [{ picked: ['Two'], ownWords: '' }] }],
    [form({ ...days, type: 'number', integer: true }), '12', { values: { days: 12 } }],
    [{ kind: 'tool-result' }, json, { result: { text: json, isError: false } }],
  ] as const) {
    await inbox.update({ put: [waitingFor('Typed', request)] });
    await inbox.page.keyboard.type(text);
    await inbox.pause();
    await inbox.page.keyboard.press('Control+Enter');
    await expect(inbox.page.getByRole('article')).toHaveCount(0);
    expect(inbox.answers.pop()?.answer).toMatchObject(answer);
  }
});

test('prose typed on an approval answers nothing, and a letter alone does', async ({
  extension,
}) => {
  const inbox = await ScriptedInbox.openPaused(extension, [
    waitingFor('Prose\u202E', command('make')),
  ]);
  const { page } = inbox;
  const spaces = await page.evaluateHandle(() => {
    const scrolls: boolean[] = [];
    addEventListener('keydown', (event) => {
      if (event.key === ' ') scrolls.push(!event.defaultPrevented);
    });
    return scrolls;
  });
  for (const focus of [card(page, 'Prose'), button(page, 'Allow once')]) {
    for (const text of ['already done, do not run', 'a b', 'add', 'no d', 'do not\n']) {
      await focus.focus();
      await page.keyboard.type(text);
      await expect(page.getByRole('status')).toContainText(/looked like typing.*after a pause/);
      await inbox.pause();
    }
  }
  await page.keyboard.press('d');
  await inbox.pause();
  await expect(page.getByRole('article')).toHaveCount(0);
  expect(inbox.answers.map(({ answer }) => answer.choiceId)).toEqual(['no']);
  expect(new Set(await spaces.jsonValue()), 'whether a space scrolled').toEqual(new Set([false]));
  await expect(page.getByRole('status')).toContainText('U+202E');
});

test('Enter on a tall form goes to the field that is missing', async ({ extension }) => {
  const fields = Array.from({ length: 12 }, (_, n) => ({
    key: `f${n}`,
    label: `Field ${n}.`,
    type: 'text' as const,
    required: n < 2,
  }));
  const inbox = await ScriptedInbox.openPaused(extension, [waitingFor('Tall', form(...fields))]);
  await inbox.page.keyboard.type('first');
  await inbox.pause();
  await inbox.page.keyboard.press('Enter');
  await inbox.pause();
  await inbox.page.keyboard.type('second');
  await expect(inbox.page.getByLabel('Field 0.')).toHaveValue('first');
  await expect(inbox.page.getByLabel('Field 1.')).toHaveValue('second');
});

test('typing goes on in the text that is handed back, and never answers another request', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Asking'));
  const question = session.question(RELEASE_NAME);
  await extension.expectBadge('1');
  talos.start('Other').approval('make');
  await extension.expectBadge('2');
  const popup = await extension.openPopup();
  await steady(popup);
  await popup.keyboard.type('java draft');

  session.settle(question, { status: 'cancelled' });
  await expect(popup.getByRole('textbox', UNSENT)).toBeFocused();
  await expect(button(popup, 'Allow once')).toBeEnabled();
  await popup.keyboard.type(' and');
  await expect(popup.getByRole('textbox', UNSENT)).toHaveValue('java draft and');
  await expect
    .poll(async () => (await extension.stored()).unsent)
    .toMatchObject({ entries: [{ text: 'java draft and' }] });
  expect(talos.accepted).toEqual([]);
});

test('text that no answer carried is handed back, even if the popup was closed', async ({
  extension,
  talos,
}) => {
  const [skipped, elsewhere] = [talos.start('Skipped'), talos.start('Elsewhere')];
  skipped.question(RELEASE_NAME);
  const question = elsewhere.question(RELEASE_NAME);
  const plan = talos.start('Plan').plan('Do it.');
  await extension.expectBadge('3');
  let popup = await extension.openPopup();
  await card(popup, 'Elsewhere').getByRole('textbox').fill('Aurora');
  await card(popup, 'Skipped').getByRole('textbox').fill('Borealis');
  await popup.keyboard.press('Escape');
  await steady(popup);
  await popup.keyboard.press('Delete');
  await expect(popup.getByRole('textbox', UNSENT)).toHaveValue('Borealis');
  await popup.getByRole('textbox', { name: 'Feedback' }).fill('Mind the index.');
  await button(popup, 'Approve plan').click();
  expect((await plan.outcome).feedback).toBeUndefined();
  await extension.expectBadge('1');
  await popup.close();

  elsewhere.settle(question, { status: 'cancelled' });
  await extension.expectBadge('');
  popup = await extension.openPopup();
  for (const text of ['Borealis', 'Mind the index.', 'Aurora']) {
    await expect(popup.getByRole('textbox', UNSENT).first()).toHaveValue(text);
    await button(popup, 'Dismiss').first().click();
  }
  await expect(popup.getByRole('textbox')).toHaveCount(0);
  await expect(popup.locator('main :focus')).toHaveCount(1);
});
