import { button, card, expect, steady, streamed, test } from './support/fixtures';
import { RELEASE_NAME } from './support/requests';

test('typing on a question writes its answer, and never answers another request', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Asking'));
  const question = session.question(RELEASE_NAME);
  await extension.expectBadge('1');
  talos.start('Dangerous').approval('rm -r build');
  await extension.expectBadge('2');
  const popup = await extension.openPopup();
  await steady(popup);
  await popup.keyboard.type('java draft');
  await expect(popup.getByRole('textbox', { name: 'Your own answer' })).toHaveValue('java draft');

  session.settle(question, { status: 'cancelled' });
  await expect(popup.getByRole('textbox', { name: 'Unsent text' })).toHaveValue('java draft');
  await expect(popup.getByRole('textbox', { name: 'Unsent text' })).toBeFocused();
  await expect(button(popup, 'Allow once')).toBeEnabled();
  await popup.keyboard.type('and');

  await card(popup, 'Dangerous').focus();
  await popup.keyboard.type('ma');
  await expect(popup.getByRole('status')).toContainText('looked like typing');
  await button(popup, 'Deny').click();
  await expect.poll(() => talos.accepted.map(({ body }) => body.approvato)).toEqual([false]);
});

test('a note that the chosen answer does not carry is handed back', async ({
  extension,
  talos,
}) => {
  const wait = talos.start('Plan').plan('Do it.');
  const popup = await extension.openPopup();
  await popup.getByRole('textbox', { name: 'Feedback' }).fill('Mind the index.');
  await button(popup, 'Approve plan').click();
  expect((await wait.outcome).feedback).toBeUndefined();
  await expect(popup.getByRole('textbox', { name: 'Unsent text' })).toHaveValue('Mind the index.');
  await button(popup, 'Dismiss').click();
  await expect(popup.locator('main :focus')).toHaveCount(1);
});

test('Enter in a tall form shows the rest before it sends', async ({ extension, talos }) => {
  const flags = Array.from({ length: 14 }, (_, index) => [
    `flag${index}`,
    { type: 'boolean', default: true },
  ]);
  const properties = { name: { type: 'string' }, ...Object.fromEntries(flags) };
  const wait = talos
    .start('Flags')
    .elicit({ message: 'Set up.', requestedSchema: { type: 'object', properties } });
  const popup = await extension.openPopup();
  await expect(popup.getByLabel('flag13')).toBeChecked();
  await steady(popup);
  await popup.keyboard.type('n\n');
  await expect(button(popup, 'Send answer')).toBeInViewport();
  await steady(popup);
  expect(talos.accepted).toEqual([]);
  await popup.keyboard.press('Enter');
  expect((await wait.outcome).content).toMatchObject({ name: 'n', flag13: true });
});
