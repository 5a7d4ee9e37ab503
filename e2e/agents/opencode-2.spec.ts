import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { script } from '../servers/opencode/scripted-model';
import { type RealOpenCode2, startOpenCode2 } from '../servers/opencode-2/real';
import { shell } from '../servers/opencode-2/tools';
import { test } from '../support/firefox';
import { answer, button, card, expect as quickExpect } from '../support/fixtures';

// The real service is slow to start its first turn.
const expect = quickExpect.configure({ timeout: 45_000 });
test.describe.configure({ mode: 'default' });

let opencode: RealOpenCode2;
let project: string;
const exists = (name: string) => existsSync(join(project, name));

test.beforeAll(async () => {
  test.setTimeout(300_000);
  opencode = await startOpenCode2();
  project = opencode.addProject('café shop');
});
test.afterAll(() => opencode.close());

test('real OpenCode 2, paired by its link, obeys the popup and hears its answers', async ({
  extension,
}) => {
  const link = await opencode.pairingLink();
  const options = await extension.open('/options.html');
  await options.getByRole('textbox', { name: 'Pairing link' }).fill(link);
  await button(options, 'Pair').click();
  await expect.poll(() => extension.tooltip()).toContain('Nothing waiting');

  await test.step('the same link is refused a second time, with the cure', async () => {
    await options.getByRole('textbox', { name: 'Pairing link' }).fill(link);
    await button(options, 'Pair').click();
    await expect(options.getByText(/used already.*opencode pair/)).toBeVisible();
  });

  const line = 'cd . && touch allowed.txt';
  await opencode.start(project, 'Wanted', script(shell(line)));
  const refused = await opencode.start(project, 'Refused', script(shell('touch denied.txt')));
  await extension.expectBadge('2', 60_000);
  const popup = await extension.openPopup();

  await test.step('a command runs because it was allowed', async () => {
    await expect(card(popup, 'Wanted')).toContainText(line);
    expect(exists('allowed.txt')).toBe(false);
    await answer(card(popup, 'Wanted'), 'Allow once');
    await expect.poll(() => exists('allowed.txt')).toBe(true);
  });

  await test.step('a denied command does not run', async () => {
    await answer(card(popup, 'Refused'), 'Deny');
    await expect.poll(() => opencode.isRunning(refused)).toBe(false);
    expect(await opencode.transcript(refused)).toContain('permission.rejected');
    expect(exists('denied.txt')).toBe(false);
  });

  await test.step('the agent hears the answers to its questions', async () => {
    const options = ['Lint', 'Types'].map((label) => ({ label, description: 'A check' }));
    const questions = [
      {
        header: 'Colour',
        question: 'Which colour?',
        options: [{ label: 'Blue', description: 'Calm' }],
      },
      { header: 'Checks', question: 'Which checks?', options, multiple: true },
    ];
    const id = await opencode.start(
      project,
      'Curious',
      script({ tool: 'question', input: { questions } }),
    );
    const asked = card(popup, 'Curious');
    await asked.getByRole('radio', { name: 'Blue' }).check();
    await asked.getByRole('checkbox', { name: 'Lint' }).check();
    await asked.getByRole('checkbox', { name: 'Types' }).check();
    await answer(asked, 'Send answer');
    await expect.poll(() => opencode.transcript(id)).toMatch(/Heard: [^}]*Blue[^}]*Lint, Types/);
    await extension.expectBadge('');
  });
});

test('Firefox pairs with it, and allows a command', async ({ firefox }) => {
  await opencode.start(project, 'On Firefox', script(shell('touch firefox.txt')));
  await firefox.submit('Pairing link', await opencode.pairingLink());
  await expect.poll(() => firefox.badge()).toBe('1');
  await firefox.openPopup();
  expect(exists('firefox.txt')).toBe(false);
  await firefox.answer('Allow once');
  await expect.poll(() => exists('firefox.txt')).toBe(true);
  await expect.poll(() => firefox.badge()).toBe('');
});
