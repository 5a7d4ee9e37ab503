import { WorkflowRun } from './servers/talos/workflow-run';
import { downloadedText } from './support/downloads';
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
import { DATABASE, edit, TICKET_FORM } from './support/requests';
import { ScriptedInbox, sessionOf } from './support/scripted-inbox';
import { uglyBoard } from './support/ugly-board';

test('twelve sessions fit the popup, answer to keys, and stay put under the pointer', async ({
  extension,
}) => {
  const inbox = await ScriptedInbox.open(extension, []);
  const { page } = inbox;
  const calls: unknown[] = [];
  inbox.onCall = ({ name, args }) => {
    if (name !== 'command' && name !== 'goToTerminal') return [];
    calls.push(args);
    return { status: 'done' };
  };
  const board = uglyBoard();
  await inbox.update(board);
  const keys = async (...all: string[]) => {
    for (const key of all) await page.keyboard.press(key);
  };
  const rows = page.getByRole('list', { name: 'Sessions' }).locator('> li');
  const title = (name: string) => page.getByRole('button', { name });
  await keys('Control+ArrowRight');
  await expect(rows).toHaveCount(12);
  await expect(page.getByRole('heading', { level: 2 })).toHaveText([
    'Waiting 2',
    'Your turn 2',
    'Working 4',
    'At rest 4',
  ]);
  for (const width of [440, 800]) {
    await page.setViewportSize({ width, height: 580 });
    await expect(rows.last()).toBeInViewport({ ratio: 1 });
  }
  await expect(rows.filter({ hasText: 'npm test' })).toContainText(
    /storefront · fix\/vat-rounding 12 min.*Refused: Bash: git push.*in Bash.*\+128 −40 opus-4-5 .*43% \$4\.18/,
  );
  await expect(rows.filter({ hasText: 'Idle' }).locator('.figures')).toBeEmpty();

  await keys('ArrowDown', ...'are you there', 'Enter');
  await expect(page.getByRole('searchbox')).toHaveValue('are you there');
  await page.getByRole('searchbox').blur();
  await keys('/', ...'npm', 'ArrowDown', 't', 'r', ...'Use ports', 'Enter');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeEditable();
  await keys('Escape', 's');
  await expect(page.getByRole('dialog')).toBeVisible();
  await keys('Tab', 'Enter');
  const tests = { sessionId: 'Tests' };
  await expect
    .poll(() => calls)
    .toMatchObject([[tests], [tests, { text: 'Use ports' }], [tests, { commandId: 'stop' }]]);
  await keys('ArrowLeft', '/', 'Backspace', 'ArrowDown', 'ArrowDown', 'ArrowDown');
  await expect(title('Stack coupons')).toBeFocused();
  await inbox.update({ remove: [board.turns[0].key] });
  await expect(page.getByRole('heading', { name: 'At rest 5' })).toBeVisible();
  await expect(title('Stack coupons')).toBeFocused();

  await title('Retry').hover();
  const before = await title('Retry').boundingBox();
  await inbox.update({
    remove: [board.sessions[1].key],
    sessions: [sessionOf('Idle', { state: 'waiting' }), sessionOf('Late', { state: 'waiting' })],
  });
  await expect(rows.last()).toContainText(/^New 1.*Late/);
  expect(await title('Retry').boundingBox()).toEqual(before);
  await page.getByRole('tab', { name: 'History' }).hover();
  await expect(page.getByRole('heading', { name: 'Waiting 3' })).toBeVisible();
  await title('Clear the build cache').press('r');
  await expect(card(page, 'Cleanup')).toBeFocused();
});

test('a message that the agent never read can be put back in the box', async ({ extension }) => {
  const inbox = await ScriptedInbox.open(extension, []);
  const { page } = inbox;
  inbox.onCall = () => [];
  const commands = [{ id: 'message', label: 'Send message', takesText: true }];
  const queue = [{ id: 'm', text: 'Use port 9000', commands: [], undelivered: true }];
  await inbox.update({ sessions: [sessionOf('Serve', { state: 'stopped', commands, queue })] });
  await page.getByRole('tab', { name: 'Sessions' }).click();
  await page.getByRole('button', { name: 'Serve' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('Not delivered Use port 9000');
  await page.getByRole('textbox', { name: 'Message' }).fill('Then test it');
  await button(page, 'Edit and send again').click();
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue(
    'Then test it\nUse port 9000',
  );
});

test('the board groups sessions by need, and says what each does', async ({ extension, talos }) => {
  const done = await streamed(talos.start('Finished work'));
  const parent = await streamed(talos.start('Parent', { project: 'billing', branch: 'sdk' }));
  parent.say('Handing the tests to a helper.');
  parent.spend(12_000, 500, 0.25);
  (await streamed(talos.start('Helper', { parent }))).call('shell', { comando: 'npm test' });
  done.finish();

  const popup = await extension.openPopup();
  await popup.getByRole('tab', { name: 'Sessions 1' }).click();
  await expect(popup.getByRole('listitem')).toHaveText([
    /^Your turn 1.*Finished work.*Unread.*Finished/,
    /^Working 2.*Parent.*Running.*billing · sdk.*Handing the tests.*\$0\.25/,
    /^Sub-agent: Helper.*Running.*in shell: npm test/,
  ]);
  expect(await extension.badge()).toBe('');
  await popup.evaluate(() => {
    const later = Date.now() + 12.5 * 60_000;
    Date.now = () => later;
  });
  await expect(popup.getByText('silent for 12 min, in shell: npm test')).toBeVisible();

  await expect(popup.getByText('Unread')).toBeVisible();
  await popup.getByRole('button', { name: 'Finished work' }).click();
  await expect(popup.getByText('Unread')).toBeHidden();

  await popup.getByRole('searchbox').fill('parent desk');
  await expect(popup.getByRole('listitem')).toHaveText([/Parent/, /Helper/]);
  parent.approval('make');
  await popup.getByRole('link', { name: 'Asks: make' }).click();
  await expect(card(popup, 'Parent')).toBeFocused();
  await card(popup, 'Parent')
    .getByRole('button', { name: /context/i })
    .click();
  await card(popup, 'Parent').getByRole('link', { name: 'Show session' }).click();
  await expect(popup.getByRole('button', { name: 'Parent', expanded: true })).toBeVisible();
});

test('an unfolded session gets a stream, and stays in place when it ends', async ({
  extension,
  talos,
}) => {
  const sessions = Array.from({ length: 60 }, (_, index) => talos.start(`Task ${index}.`));
  await expect.poll(() => talos.streams).toHaveLength(4);
  const popup = await extension.openPopup();
  await popup.getByRole('tab', { name: 'Sessions' }).click();
  const titles = popup.locator('.session-title > bdi');
  await expect(titles).toHaveCount(40);
  const listed = await titles.allTextContents();
  const session = sessions.find(
    ({ title, journal }) => listed.includes(title) && journal.outlets.length === 0,
  );
  if (!session) throw new Error('Every listed session has a stream.');
  await popup.getByRole('button', { name: session.title }).click();
  const row = popup.getByRole('listitem').filter({ hasText: session.title });
  (await streamed(session)).call('shell', { comando: 'npm test' });
  await expect(row).toContainText('in shell: npm test');

  const box = row.getByRole('textbox', { name: 'Message' });
  await box.pressSequentially('Then update ');
  session.fail('The model’s quota is used up.');
  await expect(row).toContainText(/quota is used up.*The session is now failed/);
  await popup.keyboard.type('the docs');
  await expect(box).toBeInViewport();
  expect((await titles.allTextContents()).slice(0, 40)).toEqual(listed);
  await expect(box).toHaveValue('Then update the docs');

  talos.intercept = ({ method }) =>
    method === 'POST' ? new Response('', { status: 502 }) : undefined;
  await button(row, 'Send message').click();
  await expect(row.getByText('Not confirmed.')).toBeVisible();
  await expect(row).not.toContainText(/not sent/i);
  await expectAccessible(popup);

  talos.sessions.delete(session.id);
  await expect(row).toContainText('no longer lists this session');
  await expect(box).toHaveValue('Then update the docs');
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
  const here = talos.start('Here', { project: 'billing' });
  here.approval(edit('notes.md', 'old line\n', 'fresh line\n'));
  await extension.expectBadge('2');
  other.settle(elsewhere, { approvato: false });
  await extension.expectBadge('1');
  const popup = await extension.open('/popup.html?window');
  await answer(card(popup, 'Here'), 'Deny');
  here.question(DATABASE);
  await popup.getByRole('radio', { name: 'Postgres' }).check();
  await answer(card(popup, 'Here'), 'Send answer');
  here.elicit(TICKET_FORM);
  await card(popup, 'Here').getByLabel('Title').fill('Confidential');
  await card(popup, 'Here').getByLabel('Points').fill('3');
  await answer(card(popup, 'Here'), 'Send answer');

  await popup.getByRole('tab', { name: 'History' }).click();
  const rows = popup.getByRole('listitem');
  await expect(rows).toHaveCount(4);
  await popup.getByRole('searchbox').fill('denied');
  await expect(rows).toHaveText([
    /Here.*Denied.*settled here after \d+ s/,
    /There.*Denied.*settled elsewhere/,
  ]);
  await popup.getByRole('searchbox').fill('fresh billing');
  await rows.getByRole('button', { name: 'Here' }).click();
  await expect(rows).toHaveText([/old line.*fresh line.*ChoiceDeny.*Projectbilling/]);
  await expectAccessible(popup);
  await popup.getByRole('searchbox').fill('postgres');
  await rows.getByRole('button', { name: 'Here' }).click();
  await expect(rows.locator('.picked')).toHaveText(['Chosen: Postgres As in production']);
  const [transcript] = await Promise.all([
    extension.context.waitForEvent('page'),
    rows.getByRole('link', { name: 'Open the transcript' }).click(),
  ]);
  await expect(transcript.getByText(DATABASE.question).first()).toBeVisible();

  const exported = await downloadedText(popup, 'Export');
  expect(exported).not.toContain('Confidential');
  expect(JSON.parse(exported).decisions[2]).toMatchObject({
    key: expect.stringContaining(`desk/${here.id}/`),
    decision: 'Denied',
    where: 'here',
    project: 'billing',
    details: { parts: [{ path: 'notes.md' }] },
  });
  await button(popup, 'Clear').click();
  await button(popup, 'Clear history').click();
  await expect(popup.getByText('No decisions yet')).toBeVisible();
});
