import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, type RealOpenCode, startOpenCode } from '../servers/opencode/real';
import { bash, patch, question, script, write } from '../servers/opencode/scripted-model';
import {
  answer,
  button,
  card,
  openSession,
  expect as quickExpect,
  test,
} from '../support/fixtures';

// The real server is slow to start its first turn.
const expect = quickExpect.configure({ timeout: 45_000 });
test.describe.configure({ mode: 'default' });

let opencode: RealOpenCode;
const connection = () => ({
  id: 'laptop',
  kind: 'opencode',
  name: 'Laptop',
  url: opencode.url,
  secret: opencode.password,
});
const transcript = async (id: string) =>
  JSON.stringify(await opencode.call(`/session/${id}/message`));

test.beforeAll(async () => {
  test.setTimeout(300_000);
  opencode = await startOpenCode();
});
test.afterAll(() => opencode.close());

test('real OpenCode writes a file when allowed, and not when denied', async ({ extension }) => {
  const options = await extension.open('/options.html');
  await button(options, 'Add OpenCode').click();
  await options.getByLabel('Address').fill(opencode.url);
  await options.getByLabel('Password').fill('wrong');
  await button(options, 'Test').click();
  await expect(options.getByRole('form').getByRole('status')).toContainText('password');
  await options.getByLabel('Password').fill(opencode.password);
  await options.getByLabel('Ports').fill(`${opencode.port} and ${await freePort()}`);
  await button(options, 'Save').click();

  const [allowed, denied] = ['allowed.txt', 'denied.txt'].map((name) =>
    join(opencode.project, name),
  );
  await opencode.start('Wanted', script(write(allowed, 'hello\n')));
  const refused = await opencode.start('Unwanted', script(write(denied, 'hello\n')));
  await extension.expectBadge('2', 60_000);
  const popup = await extension.openPopup();
  const wanted = popup.getByRole('article', { name: /^Wanted/ });
  await expect(wanted.locator('.diff-line.added')).toHaveText('1+hello');
  expect(existsSync(allowed)).toBe(false);
  await answer(wanted, 'Allow once');
  await expect.poll(() => existsSync(allowed) && readFileSync(allowed, 'utf8')).toBe('hello\n');

  await answer(card(popup, 'Unwanted'), 'Deny');
  await expect.poll(() => transcript(refused)).toContain('rejected');
  expect(existsSync(denied)).toBe(false);
});

test('its question is answered, and its events are in the panel', async ({ extension }) => {
  await extension.configure([connection()]);
  await expect.poll(() => extension.tooltip()).toContain('Nothing waiting');
  const id = await opencode.start('Curious', script(question('Which colour?', 'Red', 'Blue')));
  const popup = await extension.openPopup();
  await popup.getByRole('radio', { name: 'Blue' }).check();
  await answer(card(popup, 'Curious'), 'Send answer');
  await expect.poll(() => transcript(id)).toMatch(/Heard: [^}]*Blue/);
  await popup.close();

  const { panel } = await extension.openPanel();
  await panel.getByRole('searchbox', { name: 'Filter events' }).fill('type:question.replied');
  await expect(panel.getByRole('row', { name: 'question.replied' })).toHaveCount(1);
});

test('a patch shows where it moves a file, and requested changes reach the agent', async ({
  extension,
}) => {
  await extension.configure([connection()]);
  writeFileSync(join(opencode.project, 'greeting.txt'), 'hi\n');
  const move = patch('*** Update File: greeting.txt', '*** Move to: .env', '@@', '-hi', '+ho');
  const model = { providerID: 'local', modelID: 'gpt-scripted' };
  const id = await opencode.start('Moving', script(move, bash('make docs')), { model });
  await extension.expectBadge('2', 60_000);
  const popup = await extension.openPopup();
  const moving = card(popup, 'Moving').filter({ hasText: '.env usually holds secrets' });
  await expect(moving).toContainText(/greeting\.txt.*\.env.*Moved/);
  await button(moving, 'Request changes').click();
  await moving.getByRole('textbox', { name: 'What should change' }).fill('Keep its name');
  await button(moving, 'Request changes').click();
  await expect.poll(() => transcript(id)).toContain('Heard: Keep its name');
  expect(existsSync(join(opencode.project, '.env'))).toBe(false);
});

test('all three kinds of server feed one badge, and OpenCode takes a stop and a message', async ({
  extension,
  talos,
  noorden,
}) => {
  await extension.configure([talos.connection, noorden.connection, connection()]);
  talos.start('On the desk').approval('make');
  noorden.askConfirmation(noorden.addSession(), 'bash', { command: 'make' });
  const id = await opencode.start('Steered', script(bash('touch never')));
  await extension.expectBadge('3', 60_000);

  const popup = await extension.openPopup();
  await openSession(popup, 'Steered');
  await button(popup, 'Stop').click();
  await button(popup.getByRole('dialog'), 'Stop').click();
  await extension.expectBadge('2');
  await expect(popup.getByRole('button', { name: 'Steered' })).toContainText('Stopped');
  await popup.getByRole('textbox', { name: 'Message' }).fill('Try again later');
  await button(popup, 'Send message').click();
  await expect.poll(() => transcript(id)).toContain('Heard: Try again later');
});
