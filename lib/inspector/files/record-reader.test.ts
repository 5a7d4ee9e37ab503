import { describe, expect, it } from 'vitest';
import { ClaudeTranscript } from '@/lib/records/testing/claude-transcript';
import { CODEX_ROLLOUT } from '@/lib/records/testing/codex-rollout';
import { CopilotLog } from '@/lib/records/testing/copilot-log';
import { longTitleOf } from '../analysis/item-title';
import { transcriptOf } from '../analysis/transcript';
import { exported, live, open, partOf, sessionOf } from '../testing/samples';

const linesOf = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** The Transcript view, as a line for each entry. */
async function story(file: string | Blob) {
  const { inspection, redacted } = await open(file);
  return transcriptOf(inspection.index.items, redacted).map((item) => {
    const { kind, text, output, turn, denied, failed, exitCode, byUser } = item;
    if (kind === 'ending') return `(${[turn?.ending, turn?.output].filter(Boolean).join(': ')})`;
    const outcome = denied ? 'denied' : (exitCode ?? (failed ? 'failed' : undefined));
    const parts = [byUser && 'You', longTitleOf(item), kind !== 'tool' && text, output, outcome];
    return parts.filter((part) => part || part === 0).join(' | ');
  });
}

describe('a Claude Code transcript', () => {
  const REJECTED = 'The user doesn’t want to proceed. The tool use was rejected.';
  const INTERRUPTED = [{ type: 'text', text: '[Request interrupted by user for tool use]' }];

  it('has thinking, commands of the person’s own and compaction, and counts tokens once', async () => {
    const { text } = new ClaudeTranscript()
      .prompt('Think')
      .reply([
        { type: 'thinking', thinking: 'Hm.' },
        { type: 'text', text: 'Yes.' },
      ])
      .end()
      .prompt('<bash-input>ls</bash-input>')
      .user('<bash-stdout>a&amp;b</bash-stdout><bash-stderr></bash-stderr>')
      .say('Seen.')
      .end()
      .row('system', { subtype: 'compact_boundary' })
      .prompt('In short', { isCompactSummary: true })
      .user('<local-command-caveat>Hidden</local-command-caveat>', { isMeta: true })
      .user('<command-name>/compact</command-name><command-args></command-args>')
      .user('<local-command-stdout>Compacted</local-command-stdout>')
      .row('ai-title', { aiTitle: 'Thinking aloud' });
    expect(await story(text)).toEqual([
      ...['User | Think', 'Reasoning | Hm.', 'Assistant | Yes.', '(finished)'],
      ...['You | Bash: ls | a&b', 'Assistant | Seen.', '(finished)'],
      ...['Compaction | In short', 'You | Command | /compact | Compacted'],
    ]);
    const { inspection, sessions } = await open(text);
    expect(inspection.index.usage).toMatchObject({ input: 24, output: 6 });
    expect(sessions).toMatchObject([{ title: 'Thinking aloud' }]);
  });

  it('tells a denied call from one that failed or was stopped', async () => {
    const auto =
      'Permission for this action was denied by the Claude Code auto mode classifier. Reason: Wipes data.';
    const { text } = new ClaudeTranscript()
      .prompt('Try')
      .call('a', 'cat x')
      .result('a', 'Exit code 1', true)
      .call('b', 'rm -r /')
      .result('b', auto, true)
      .call('c', 'touch x')
      .result('c', REJECTED, true, { toolDenialBeforeRun: true })
      .call('d', 'sleep 9')
      .result('d', REJECTED, true, { toolCallEnded: 'stopped_during_run' })
      .user(INTERRUPTED);
    expect((await story(text)).map((line) => line.split(' | ').at(-1))).toEqual([
      ...['Try', '1', 'denied', 'denied', 'failed', '(stopped)'],
    ]);
    const { inspection } = await open(text);
    expect(inspection.describe(5).summary).toBe('Auto mode refused Bash: rm -r /: Wipes data.');
  });

  it('shows each further attempt, the error, and a late result on its call', async () => {
    const request = { querySource: 'repl_main_thread' };
    const note = 'Background command "Build" failed with exit code 2';
    const { text } = new ClaudeTranscript()
      .prompt('Build')
      .call('a', 'make')
      .result('a', 'In the background')
      .row('api-request', { id: 'r1', ...request })
      .row('api-request', { id: 'r2', querySource: 'generate_session_title' })
      .row('api-request', { id: 'r3', ...request })
      .say('API Error: 500', { isApiErrorMessage: true })
      .prompt(
        `<task-notification><tool-use-id>a</tool-use-id><status>failed</status><summary>${note}</summary></task-notification>`,
      )
      .row('attachment', { attachment: { type: 'queued_command', prompt: 'Why?' } });
    expect(await story(text)).toEqual([
      ...['User | Build', 'Bash: make | In the background | 2'],
      ...[expect.stringMatching(/^Retry: attempt 2 /), '(failed: API Error: 500)'],
      ...[`Background task | ${note}`, 'User | Why?'],
    ]);
  });

  it.each([
    ['a sub-agent', { agentId: 'a1' }],
    ['a run without a terminal', { entrypoint: 'sdk-cli' }],
  ])('ends the turn of %s at its answer', async (_, fields) => {
    const { text } = new ClaudeTranscript().prompt('Go', fields).say('Gone', fields);
    expect(await story(text)).toEqual(['User | Go', 'Assistant | Gone', '(finished)']);
  });

  it('marks a row that was cut short, and keeps the row that was written onto it', async () => {
    const { rows, text } = new ClaudeTranscript().turn('one');
    const damaged = text.replace(
      `${JSON.stringify(rows[2])}\n`,
      JSON.stringify(rows[2]).slice(0, 30),
    );
    expect((await open(damaged)).badLines).toMatchObject([{ line: 3 }]);
    expect(await story(damaged)).toEqual([
      ...['User | Do one', 'Bash: make one', expect.stringMatching(/unreadable/)],
      ...['Assistant | Done', '(finished)'],
    ]);
  });
});

describe('a Codex rollout', () => {
  const STORY = [
    ...['User | Tidy up', 'Reasoning | Look first.', 'shell: rm x | denied'],
    ...['shell: sleep 30; echo done | done\n | 0', 'apply_patch: /shop/a.txt'],
    ...['Assistant | It runs.', '(finished)', 'You | shell: ls | a.txt\n | 0', 'Compaction'],
  ];

  it.each([
    ['as it was saved', linesOf(CODEX_ROLLOUT)],
    ['as an indented array', JSON.stringify(CODEX_ROLLOUT, null, 2)],
    ['without its first row', linesOf(CODEX_ROLLOUT.slice(1))],
  ])('reads %s', async (_, text) => {
    expect(await story(text)).toEqual(STORY);
    const { index } = (await open(text)).inspection;
    expect(index.usage).toMatchObject({ input: 12, output: 3 });
    expect(index.items.flatMap(({ changes = [] }) => changes)).toMatchObject([
      { path: '/shop/a.txt', patch: '@@ -1 +1 @@\n-a\n+b\n' },
    ]);
  });

  it('keeps roles and tool names in a redacted export, and no command', async () => {
    const { parts } = await open(linesOf(CODEX_ROLLOUT));
    const request = { kind: 'request', id: 'q', action: 'start', label: 'reboot' };
    const asked = live({ type: 'relay/request', family: 'request', steps: [request] });
    const file = await exported([...parts, partOf(sessionOf('relay'), [asked], [99])], true);
    expect(await story(file)).toEqual([
      ...['User', 'Reasoning', 'shell | denied', 'shell | 0', 'apply_patch', 'Assistant'],
      ...['(finished)', 'You | shell | 0', 'Compaction', 'Request'],
    ]);
    expect(await file.text()).not.toMatch(/reboot|Tidy|sleep|a\.txt/);
  });
});

it('puts a sub-agent of Copilot under the session that started it', async () => {
  const log = new CopilotLog().prompt('Delegate').call('a', 'task', {});
  log.agentId = 'helper';
  log.add('subagent.started', { toolCallId: 'a' }).prompt('Help').say('Helped.');
  const [parent, child] = (await open(linesOf(log.rows))).sessions;
  expect(parent).toMatchObject({ title: 'Delegate', parentKey: undefined });
  expect(child).toMatchObject({ title: 'Help', parentKey: parent?.key });
});
