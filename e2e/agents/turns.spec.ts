import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { patch, run } from '../servers/codex/calls';
import { script } from '../servers/opencode/scripted-model';
import { startOpenCode2 } from '../servers/opencode-2/real';
import { shell, write } from '../servers/opencode-2/tools';
import type { RealAgent } from '../servers/relay/real-agent';
import type { Reply } from '../servers/relay/script';
import { Extension } from '../support/extension';
import { button, expect as quickExpect } from '../support/fixtures';
import { pairExtension, test } from '../support/relay';

// A real agent is slow to start its first turn.
const expect = quickExpect.configure({ timeout: 45_000 });

const CART = 'const currency = "EUR";\nconst limit = 10;\n';
const QUOTE = '> cart.js:2: const limit = 20;';
const FAILING = 'ls missing';

interface Agent {
  pairingLink: string;
  /** Raises the limit in cart.js to 20, makes notes.md, runs `FAILING`, and waits for the turn's end. */
  runTurn(): Promise<void>;
  /** Typed below the quote. The model then makes done.txt. */
  remark: string;
  read(name: string): string | undefined;
}

/** The turn ends while the browser is closed, and then waits through one more restart. */
async function reviewAfterRestart(agent: Agent): Promise<void> {
  const profile = test.info().outputPath('profile');
  async function inBrowser(work: (extension: Extension) => Promise<void>): Promise<void> {
    const extension = await Extension.launch({ profile });
    await work(extension).finally(() => extension.close());
    expect(extension.pageErrors).toEqual([]);
  }

  await inBrowser((extension) => pairExtension(extension, agent.pairingLink));
  await agent.runTurn();
  await inBrowser(async (extension) => {
    await expect.poll(() => extension.notifications()).toHaveLength(1);
    await expect.poll(async () => JSON.stringify(await extension.stored())).toContain('"ending"');
  });

  await inBrowser(async (extension) => {
    const popup = await extension.openPopup();
    const turn = popup.getByRole('region');
    const changes = turn.getByRole('button', { name: /^Changes/ });
    await expect(changes).toHaveText('Changes 2 files +2 −1 · 1 command failed');
    await changes.click();
    await expect(turn.getByRole('list', { name: 'Commands' })).toHaveText(`${FAILING}Failed`);
    await turn.getByRole('button', { name: 'cart.js' }).click();
    await turn.locator('.diff-line', { hasText: 'const limit = 20;' }).click();
    await popup.keyboard.insertText(agent.remark);
    const box = turn.getByRole('textbox', { name: 'Reply' });
    await expect(box).toHaveValue(`${QUOTE}\n${agent.remark}`);
    await expect(button(turn, 'Send')).toBeEnabled();
    await popup.keyboard.press('Enter');

    await expect.poll(() => agent.read('done.txt')).toBe('done\n');
    await expect(changes).toHaveText('Changes 1 file +1 −0');
    await expect(turn.locator('.turn-prompt')).toContainText(QUOTE);
    await expect(box).toHaveValue('');
    await expect(popup.getByRole('textbox', { name: 'Unsent text' })).toHaveCount(0);
  });
}

/** The scripted model goes on only if the quote and the remark reach it exactly, as a user's message. */
async function inTerminal(agent: RealAgent, first: Reply[], second: Reply): Promise<Agent> {
  const { home, scripts } = agent;
  const remark = 'Too high.';
  home.write('cart.js', CART);
  scripts.add(`${QUOTE}\n${remark}`, [second]);
  const pairingLink = await home.setUp();
  await agent.launch();
  async function runTurn(): Promise<void> {
    await agent.ask('Raise the limit', ...first);
    await agent.terminal.shows(/That is done/);
  }
  return { pairingLink, runTurn, remark, read: (name) => home.read(name) };
}

test('a turn of Claude Code in auto mode is reviewed and answered', async ({ claude, home }) => {
  const call = (name: string, file: string, input: object = {}) => [
    { name, input: { file_path: home.path(file), ...input } },
  ];
  const first = [
    call('Read', 'cart.js'),
    call('Edit', 'cart.js', { old_string: '10', new_string: '15' }),
    call('Edit', 'cart.js', { old_string: '15', new_string: '20' }),
    call('Write', 'notes.md', { content: 'Raised.\n' }),
    [{ name: 'Bash', input: { command: FAILING } }],
  ];
  const agent = await inTerminal(claude, first, call('Write', 'done.txt', { content: 'done\n' }));
  await claude.terminal.shows(/auto mode on/);
  await reviewAfterRestart(agent);
});

test('a turn of Codex is reviewed and answered', async ({ codex }) => {
  const first = [
    patch('*** Update File: cart.js', '@@', '-const limit = 10;', '+const limit = 15;'),
    patch('*** Update File: cart.js', '@@', '-const limit = 15;', '+const limit = 20;'),
    patch('*** Add File: notes.md', '+Raised.'),
    run(FAILING),
  ];
  await reviewAfterRestart(
    await inTerminal(codex, first, patch('*** Add File: done.txt', '+done')),
  );
});

test('a turn of OpenCode 2 is reviewed and answered', async () => {
  const opencode = await startOpenCode2({ asks: [] });
  const project = opencode.addProject('shop');
  writeFileSync(join(project, 'cart.js'), CART);
  writeFileSync(join(project, 'done.txt'), '');
  const edit = { tool: 'edit', input: { path: 'cart.js', oldString: '10', newString: '20' } };
  await reviewAfterRestart({
    pairingLink: await opencode.pairingLink(),
    async runTurn() {
      const calls = script(edit, write('notes.md', 'Raised.\n'), shell(FAILING));
      const id = await opencode.start(project, 'Raise the limit', calls);
      await expect.poll(() => opencode.transcript(id)).toContain('"succeeded"');
    },
    remark: script(write('done.txt', 'done\n')),
    read: (name) => readFileSync(join(project, name), 'utf8'),
  }).finally(() => opencode.close());
});
