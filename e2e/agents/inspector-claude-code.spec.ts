import { MANUAL_MODE } from '../servers/claude-code/real';
import { expect } from '../support/fixtures';
import { expectDiagnosis, view } from '../support/panel';
import { pairExtension, test } from '../support/relay';

const bash = (command: string) => [{ name: 'Bash', input: { command, description: 'As asked' } }];

test('each way that real Claude Code gets stuck is named', async ({ extension, claude, home }) => {
  await pairExtension(extension, await home.setUp());
  await claude.launch(...MANUAL_MODE);
  const { panel } = await extension.openPanel();
  const allow = () => panel.getByRole('button', { name: 'Allow once' }).click();

  await claude.ask('Fail', 400);
  await expectDiagnosis(panel, /: Failed: .*No such model/);

  claude.scripts.add('Touch one', [bash('touch one')]);
  const input = { description: 'Helper', prompt: 'Touch one', subagent_type: 'general-purpose' };
  await claude.ask('Delegate', [{ name: 'Agent', input }]);
  await expectDiagnosis(panel, /: Blocked on sub-agent “Helper”.*waiting for you.*touch one/);
  // With no inbox in view, a background sub-agent's request is left to the terminal.
  await claude.terminal.pressAt(/Do you want/, 'Enter', () => home.read('one') !== undefined);
  await expectDiagnosis(panel, /: Finished/);

  await claude.ask('Hang', bash("node -e 'setTimeout(() => {}, 100_000)'"));
  await expectDiagnosis(panel, /: Waiting for you.*setTimeout/);
  await allow();
  await expectDiagnosis(panel, /: Silent for \d+ (s|min), in Bash: node -e/);
  await view(panel, 'Transcript');
  await expect(panel.getByRole('tabpanel')).toContainText(/Hang.*Bash.*setTimeout/);
});
