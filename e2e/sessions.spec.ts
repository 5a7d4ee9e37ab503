import { readFile } from 'node:fs/promises';
import { WorkflowRun } from './servers/talos/workflow-run';
import { button, expect, openSession, streamed, test } from './support/fixtures';

test('the tree puts active sessions first, and says what each does', async ({
  extension,
  talos,
}) => {
  const done = await streamed(talos.start('Finished work'));
  const parent = await streamed(talos.start('Parent', { project: 'billing', branch: 'sdk' }));
  parent.say('Handing the tests to a helper.');
  parent.spend(12_000, 500, 0.25);
  (await streamed(talos.start('Helper', { parent }))).call('shell', { comando: 'npm test' });
  done.finish();

  let popup = await extension.openPopup();
  await popup.getByRole('tab', { name: 'Sessions 1' }).click();
  await expect(popup.getByRole('listitem')).toHaveText([
    /Parent.*Running.*billing · sdk · 13K tokens · \$0\.25.*Handing the tests/,
    /Sub-agent: Helper.*Running.*in shell: npm test/,
    /Finished work.*Unread.*Finished/,
  ]);
  expect(await extension.badge()).toBe('');
  await popup.evaluate(() => {
    const later = Date.now() + 12.5 * 60_000;
    Date.now = () => later;
  });
  await expect(popup.getByText('silent for 12 min, in shell: npm test')).toBeVisible();

  await popup.close();
  popup = await extension.openPopup();
  await popup.getByRole('tab', { name: 'Sessions' }).click();
  await expect(popup.getByRole('listitem').last()).toHaveText(/^Finished workFinished/);
});

test('a thousand sessions can be searched, and one inspected', async ({ extension, talos }) => {
  for (let index = 0; index < 1_000; index++) talos.start(`Task ${index}`).finish();
  const popup = await extension.openPopup();
  await popup.getByRole('tab', { name: 'Sessions' }).click();
  await popup.getByText('960 more').scrollIntoViewIfNeeded();
  await expect(popup.getByRole('listitem')).toHaveCount(80);
  await popup.getByRole('searchbox').fill('task 777');
  await popup.getByRole('button', { name: 'Task 777' }).click();
  await expect(popup.getByRole('link', { name: 'Open in Desk' })).toHaveAttribute(
    'href',
    `${talos.url}/`,
  );
  const [tab] = await Promise.all([
    extension.context.waitForEvent('page'),
    button(popup, 'Inspect').click(),
  ]);
  await expect(tab.getByRole('row', { name: 'RunFinished' })).toBeVisible();
});

test('every TALOS command reaches the server, and a message is kept until it does', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Steered'));
  const heard: string[] = [];
  session.onMessage = (text) => heard.push(text);
  let popup = await extension.openPopup();
  await openSession(popup, 'Steered');
  await popup.getByRole('textbox', { name: 'Message' }).fill('never mind');
  await popup.close();

  popup = await extension.openPopup();
  await openSession(popup, 'Steered');
  const box = popup.getByRole('textbox', { name: 'Message' });
  const send = async (text: string, command: string) => {
    await box.fill(text);
    await button(popup, command).click();
    await expect(box).toHaveValue('');
  };
  await expect(box).toHaveValue('never mind');
  await send('never mind', 'Queue message');
  await button(popup, 'Remove').click();
  await expect(button(popup, 'Remove')).toBeHidden();
  await send('queued', 'Queue message');
  await button(popup, 'Send now').click();
  await expect(button(popup, 'Send now')).toBeHidden();
  await send('redirected', 'Redirect');

  await button(popup, 'Stop').click();
  await button(popup, 'Cancel').click();
  expect(session.running).toBe(true);
  await button(popup, 'Stop').click();
  await button(popup.getByRole('dialog'), 'Stop').click();
  await expect(popup.getByRole('button', { name: 'Steered' })).toContainText('Stopped');
  await send('carry on', 'Send message');
  expect(heard).toEqual(['queued', 'redirected', 'carry on']);
});

test('a workflow run shows its progress, and its events reach the panel', async ({
  extension,
  talos,
}) => {
  const session = talos.start('Flow');
  const run = new WorkflowRun('run-1', 'Nightly', 3);
  session.runs.push(run);
  const popup = await extension.openPopup();
  await openSession(popup, 'Flow');
  await expect.poll(() => run.streaming, { timeout: 45_000 }).toBe(true);
  run.finishStep();
  await expect(popup.getByText(/Nightly.*1 of 3 steps/)).toBeVisible();
  const [tab] = await Promise.all([
    extension.context.waitForEvent('page'),
    button(popup, 'Inspect').click(),
  ]);
  await expect(tab.getByRole('row', { name: 'run-update' }).first()).toBeVisible();
});

test('the history says what was decided and where, and can be searched, exported and cleared', async ({
  extension,
  talos,
}) => {
  const other = await streamed(talos.start('There'));
  const elsewhere = other.approval('npm publish');
  talos.start('Here').approval('npm test');
  await extension.expectBadge('2');
  other.settle(elsewhere, { approvato: false });
  await extension.expectBadge('1');
  const popup = await extension.open('/popup.html?window');
  await button(popup, 'Allow once').click();
  await popup.getByRole('tab', { name: 'History' }).click();
  await expect(popup.getByRole('listitem')).toHaveCount(2);
  await expect(popup.getByRole('listitem').filter({ hasText: 'npm test' })).toHaveText(
    /Allowed.*settled here after \d+ s/,
  );
  await popup.getByRole('searchbox').fill('publish');
  await expect(popup.getByRole('listitem')).toHaveText([/There.*Denied.*settled elsewhere/]);

  const [download] = await Promise.all([
    popup.waitForEvent('download'),
    button(popup, 'Export').click(),
  ]);
  expect(JSON.parse(await readFile(await download.path(), 'utf8'))).toEqual(
    (await extension.stored()).history,
  );
  await button(popup, 'Clear').click();
  await button(popup, 'Clear history').click();
  await expect(popup.getByText('No decisions yet')).toBeVisible();
});
