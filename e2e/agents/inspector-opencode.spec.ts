import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator } from '@playwright/test';
import { startOpenCode } from '../servers/opencode/real';
import { bash, failure, script, task, write } from '../servers/opencode/scripted-model';
import { startOpenCode2 } from '../servers/opencode-2/real';
import { shell, subagent } from '../servers/opencode-2/tools';
import type { Extension } from '../support/extension';
import { expect, test } from '../support/fixtures';
import { choose, expectDiagnosis, view } from '../support/panel';

// The first use installs the program.
test.describe.configure({ timeout: 300_000 });

async function connect(extension: Extension, server: { url: string; password: string }) {
  const { url, password: secret } = server;
  await extension.configure([{ id: 'laptop', kind: 'opencode', name: 'Laptop', url, secret }]);
  await expect.poll(() => extension.tooltip(), { timeout: 60_000 }).toContain('Nothing waiting');
  return (await extension.openPanel()).panel;
}

async function allow(panel: FrameLocator): Promise<void> {
  await panel.getByRole('button', { name: 'Allow once' }).click();
}

test('each way that real OpenCode 2 gets stuck is named', async ({ extension }) => {
  const opencode = await startOpenCode2();
  try {
    const project = opencode.addProject('shop');
    const panel = await connect(extension, opencode);
    const prompts = {
      Silent: script(shell('sleep 600')),
      Parent: script(subagent(shell('touch child'))),
      Limited: failure(429, 'Slow down'),
      Refused: failure(401, 'Bad key'),
    };
    for (const [title, text] of Object.entries(prompts)) await opencode.start(project, title, text);

    await choose(panel, 'Silent');
    await expectDiagnosis(panel, /^Waiting for you.*sleep 600/);
    await allow(panel);
    await choose(panel, 'Limited');
    await expectDiagnosis(panel, /^Retrying.*Slow down/);
    await choose(panel, 'Refused');
    await expectDiagnosis(panel, /^Failed.*Bad key/);
    await choose(panel, 'Parent');
    await expectDiagnosis(panel, /^Blocked on sub-agent “Helper.*waiting for you.*touch child/);
    await allow(panel);
    await expectDiagnosis(panel, /^Finished/);
    await expect(panel.getByRole('tabpanel')).toContainText('No problems found.');
    await view(panel, 'Timeline');
    await expect(panel.getByRole('tabpanel')).toContainText(
      /Sub-agent: Helper.*touch child.*Allowed/,
    );
    await choose(panel, 'Silent');
    await expectDiagnosis(panel, /^Silent for \d+ (s|min), in shell: sleep 600/);
  } finally {
    await opencode.close();
  }
});

test('real OpenCode 1 is diagnosed, and shows an overwrite, a revert and a gap', async ({
  extension,
}) => {
  const opencode = await startOpenCode();
  try {
    const panel = await connect(extension, opencode);
    const shown = panel.getByRole('tabpanel');
    const file = join(opencode.project, 'greeting.txt');
    writeFileSync(file, 'hello\n');
    const writer = await opencode.start('Writer', script(write(file, 'goodbye\n')));
    await opencode.start('Parent', script(task(bash('touch child'))));
    await opencode.start('Limited', failure(429, 'Slow down'));
    await opencode.start('Refused', failure(401, 'Bad key'));

    await choose(panel, 'Limited');
    await expectDiagnosis(panel, /^Retrying.*Slow down/);
    await choose(panel, 'Refused');
    await expectDiagnosis(panel, /^Failed.*Bad key/);
    await choose(panel, 'Writer');
    await expectDiagnosis(panel, /^Waiting for you.*greeting\.txt/);
    await allow(panel);
    await expectDiagnosis(panel, /^Finished/);
    await view(panel, 'Transcript');
    await expect(shown.locator('.diff-line.removed')).toContainText('hello');
    const [prompt] = await opencode.call<{ info: { id: string } }[]>(`/session/${writer}/message`);
    await opencode.call(`/session/${writer}/revert`, { messageID: prompt?.info.id });
    await expect(shown).toContainText(/write\s*Undone/);

    await choose(panel, 'Parent');
    await expectDiagnosis(panel, /^Blocked on sub-agent “Helper.*waiting for you.*touch child/);
    await extension.killWorker();
    await extension.wakeWorker();
    await expect(async () => {
      await allow(panel);
      await expect(panel.getByRole('article')).toHaveCount(0);
    }).toPass();
    await expectDiagnosis(panel, /^Finished/);
    await expect(shown).toContainText('Gaps in the log');
    await expect(shown).not.toContainText('never resolved');
  } finally {
    await opencode.close();
  }
});
