import { expect, type Page } from '@playwright/test';
import { MANUAL_MODE } from '../servers/claude-code/real';
import { escalated, run } from '../servers/codex/calls';
import type { RealAgent } from '../servers/relay/real-agent';
import type { ToolCall } from '../servers/relay/script';
import { Extension } from '../support/extension';
import { view } from '../support/panel';
import { pairExtension, test } from '../support/relay';

interface Dialect {
  /** Arguments with which the program asks before it runs a command. */
  launchWith: string[];
  shell(command: string, needsApproval?: boolean): ToolCall[];
  shellName: string;
  asks: RegExp;
  /** How often the model must fail for the program to show one retry, and what that says. */
  retry: { failures: number; shows: string };
  /** The last result that a request to the model holds. */
  resultIn(request: string): string;
  /** The entries for `!cat <note.txt`, and for `/compact`. */
  own: string[][];
  compacted: RegExp;
  compaction: string[][];
}

const NOTE = 'Tax is <20%> & rising';
const FINISHED = ['Turn finished'];

const DIALECTS: Record<'claude' | 'codex', Dialect> = {
  claude: {
    launchWith: MANUAL_MODE,
    shell: (command) => [{ name: 'Bash', input: { command } }],
    shellName: 'Bash',
    asks: /Do you want/,
    retry: { failures: 1, shows: 'attempt 2' },
    resultIn: (request) =>
      JSON.parse(request)
        .messages.flatMap(({ content }: { content: unknown }) => content)
        .findLast(({ type }: { type: string }) => type === 'tool_result').content,
    own: [['Bash', 'Typed by you', 'cat <note.txt', NOTE], ['Assistant'], FINISHED],
    compacted: /Compacted/,
    compaction: [['Compaction'], ['Command', '/compact', 'Compacted']],
  },
  codex: {
    launchWith: [],
    shell: (command, needsApproval) => (needsApproval ? escalated(command) : run(command)),
    shellName: 'shell',
    asks: /Would you like to run/,
    retry: { failures: 5, shows: 'high demand' },
    resultIn(request) {
      const isResult = ({ type }: { type: string }) => type === 'custom_tool_call_output';
      return JSON.parse(JSON.parse(request).input.findLast(isResult).output.at(-1).text).output;
    },
    own: [['shell', 'Typed by you', 'cat <note.txt', NOTE], FINISHED],
    compacted: /Context compacted/,
    compaction: [['Compaction'], FINISHED],
  },
};

/** Matches an entry that begins with the first text, and has the others in this order. */
function entry(texts: string[]): RegExp {
  const escaped = texts.map((text) => text.trim().replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${escaped.join('.*')}`, 's');
}

async function openTranscript(extension: Extension): Promise<Page> {
  const panel = await extension.open('/panel.html');
  // The list draws only what is in view.
  await panel.setViewportSize({ width: 1000, height: 4000 });
  const sessions = panel.getByRole('combobox', { name: 'Session' });
  const option = sessions.locator('optgroup option').filter({ hasNotText: /^Server/ });
  await sessions.selectOption(await option.first().getAttribute('value'));
  await view(panel, 'Transcript');
  return panel;
}

async function readsWhole(agent: RealAgent, dialect: Dialect): Promise<void> {
  const { home, terminal } = agent;
  const { shell, shellName, resultIn } = dialect;
  const profile = test.info().outputPath('profile');
  /** What the model sent and received, as the entries that should show it. */
  const story: string[][] = [];

  async function readNote(prompt: string, meanwhile?: () => Promise<void>): Promise<void> {
    const [thinking, text, answer] = ['Thinking of', 'Looking for', 'Done with'].map(
      (words) => `${words} “${prompt}”.`,
    ) as [string, string, string];
    story.push(['You', prompt], ['Reasoning', thinking], ['Assistant', text]);
    await agent.ask(prompt, { thinking, text, calls: shell('cat note.txt') }, async (request) => {
      story.push([shellName, 'cat note.txt', resultIn(request)], ['Assistant', answer], FINISHED);
      await meanwhile?.();
      return { text: answer };
    });
    await terminal.shows(new RegExp(answer));
    // A compaction sends the conversation again, and must not replay this script.
    agent.scripts.add(prompt, []);
  }

  home.write('note.txt', `${NOTE}\n`);
  const link = await home.setUp();
  await agent.launch(...dialect.launchWith);
  await readNote('Before pairing');

  let extension = await Extension.launch({ profile });
  try {
    await pairExtension(extension, link);
    let failures = dialect.retry.failures;
    await agent.ask('Make a file', () => (failures-- > 0 ? 500 : shell('touch made', true)));
    await extension.expectBadge('1', 60_000);
    await terminal.pressAt(dialect.asks, 'Escape', async () => (await extension.badge()) === '');
    story.push(['You', 'Make a file'], ['Retry', dialect.retry.shows]);
    story.push([shellName, 'Denied', 'touch made'], ['Turn stopped']);
    const first = await openTranscript(extension);
    const shown = (page: Page) => page.locator('.entry:not(.request)');
    await expect(shown(first)).toHaveText(story.map(entry));

    await readNote('As the browser closes', async () => {
      await expect(shown(first).last()).toContainText(NOTE);
      await extension.close();
    });
    await terminal.press('!');
    await terminal.submit('cat <note.txt', async () =>
      /cat <note.txt\s+\W+Tax/.test(await terminal.screen()),
    );
    await home.companion('stop');
    await home.companion('setup');
    await terminal.submit('/compact', async () => dialect.compacted.test(await terminal.screen()));
    story.push(...dialect.own, ...dialect.compaction);

    extension = await Extension.launch({ profile });
    const panel = await openTranscript(extension);
    await expect(shown(panel)).toHaveText(story.map(entry));
    await readNote('While it is watched');
    await expect(shown(panel)).toHaveText(story.map(entry));
    await expect(panel.getByRole('tabpanel')).not.toContainText('missing');
    expect(extension.pageErrors).toEqual([]);
  } finally {
    await extension.close();
  }
}

const TITLE =
  'begun before pairing and carried on through a closed browser, reads whole and in order';

test(`a Claude Code session, ${TITLE}`, ({ claude }) => readsWhole(claude, DIALECTS.claude));

test(`a Codex session, ${TITLE}`, ({ codex }) => readsWhole(codex, DIALECTS.codex));
