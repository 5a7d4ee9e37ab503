import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { subAgentTranscript } from './transcript';
import { readWork } from './work';

const SHOP = resolve('/shop');
const END = { type: 'system', subtype: 'turn_duration' };
const user = (promptId: string, content: string) => ({
  type: 'user',
  promptId,
  message: { content },
});

function ran(name: string, input: object, result: object = {}, block: object = {}): object[] {
  const id = crypto.randomUUID();
  const told = { type: 'tool_result', tool_use_id: id, content: 'x'.repeat(400_000), ...block };
  return [
    { type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] } },
    { type: 'user', message: { content: [told] }, ...result },
  ];
}

function transcripts(main: object[], helper: object[] = []): string {
  const folder = mkdtempSync(join(tmpdir(), 'work-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 's.jsonl');
  for (const [file, rows] of [
    [path, main],
    [subAgentTranscript(path, 'a1'), helper],
  ] as const) {
    mkdirSync(dirname(file), { recursive: true });
    const lines = rows.map((row) =>
      JSON.stringify({ timestamp: new Date().toISOString(), ...row }),
    );
    writeFileSync(file, lines.map((line) => `${line}\n`).join(''));
  }
  return path;
}

test('a turn’s work is its own, over many pages, without the calls that were denied', async () => {
  const path = transcripts([
    ...[user('a', 'First'), ...ran('Bash', { command: 'before' }), END],
    ...[user('b', 'Second'), ...ran('Bash', { command: 'make' }), ...ran('Read', {})],
    ...ran('Bash', { command: 'rm' }, { toolDenialBeforeRun: true }, { is_error: true }),
    ...[...ran('Bash', { command: 'lint' }, {}, { is_error: true }), END],
    ...[user('c', 'Third'), ...ran('Bash', { command: 'after' })],
  ]);
  expect((await readWork(path, 'b', SHOP))?.commands).toEqual([
    { command: 'make', failed: false },
    { command: 'lint', failed: true },
  ]);
});

test('a turn that a background task starts has the work of the prompt that began the task', async () => {
  const edit = { file_path: join(SHOP, 'cart.ts'), old_string: 'a', new_string: 'b' };
  const path = transcripts(
    [
      ...[user('a', 'First'), ...ran('Bash', { command: 'before' }), END],
      ...[user('b', 'Second'), ...ran('Agent', {}, { toolUseResult: { agentId: 'a1' } }), END],
      user('c', '<task-notification><summary>Ended</summary></task-notification>'),
      ...[...ran('Bash', { command: 'check' }), END],
    ],
    [user('b', 'Help'), ...ran('Edit', edit)],
  );
  expect(await readWork(path, 'c', SHOP)).toEqual({
    changes: [{ type: 'change', path: 'cart.ts', before: 'a', after: 'b', isExcerpt: true }],
    commands: [{ command: 'check', failed: false }],
    omitted: [],
  });
});
