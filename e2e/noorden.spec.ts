import { button, card, expect, openSession, test } from './support/fixtures';

test('a confirmation is allowed, and another denied with a reason', async ({
  extension,
  noorden,
}) => {
  const id = noorden.addSession({ title: 'Claims' });
  noorden.askConfirmation(id, 'bash', { command: 'make report' });
  await extension.configure([noorden.connection]);
  const popup = await extension.openPopup();
  await expect(card(popup, 'Claims')).toContainText('make report');
  await button(popup, 'Allow once').click();
  await expect(popup.getByText('Nothing waiting')).toBeVisible();

  noorden.askConfirmation(id, 'send_mail', { to: 'everyone' }, { marked: false, mcp: true });
  await button(popup, 'Add a note').click();
  await popup.getByRole('textbox', { name: 'Reason' }).fill('Too many people.');
  await button(popup, 'Deny').click();
  await expect
    .poll(() => noorden.posted)
    .toMatchObject([
      { type: 'user.tool_confirmation', decision: 'allow' },
      { type: 'user.tool_confirmation', decision: 'deny', reason: 'Too many people.' },
    ]);
});

test('a custom tool gets its result from a person, or is left to the backend', async ({
  extension,
  noorden,
}) => {
  const id = noorden.addSession({ title: 'Quotes' });
  const toolUseId = noorden.askCustomTool(id, 'quote', { age: 41 });
  await extension.configure([noorden.connection]);
  const popup = await extension.openPopup();
  await expect(card(popup, 'Quotes')).toContainText('"age": 41');
  await popup.getByRole('textbox', { name: 'Result' }).fill('No product fits.');
  await popup.getByRole('checkbox', { name: 'error' }).check();
  await button(popup, 'Send result').click();
  await expect
    .poll(() => noorden.posted)
    .toMatchObject([
      {
        toolUseId,
        isError: true,
        idempotencyKey: `ctr-${toolUseId}`,
        content: [{ text: 'No product fits.' }],
      },
    ]);
  await expect(popup.getByText('Nothing waiting')).toBeVisible();

  noorden.askCustomTool(id, 'quote');
  await button(popup, 'Never for people').click();
  await extension.expectBadge('');
  expect(noorden.waiting()).toHaveLength(1);
});

test('a session takes a message, and is stopped', async ({ extension, noorden }) => {
  noorden.addSession({ title: 'Claims', status: 'idle' });
  await extension.configure([noorden.connection]);
  const popup = await extension.openPopup();
  await openSession(popup, 'Claims');
  await popup.getByRole('textbox', { name: 'Message' }).fill('Carry on.');
  await popup.keyboard.press('Control+Enter');
  await button(popup, 'Stop').click();
  await button(popup.getByRole('dialog'), 'Stop').click();
  await expect
    .poll(() => noorden.posted.map(({ type }) => type))
    .toEqual(['user.message', 'user.interrupt']);
});
