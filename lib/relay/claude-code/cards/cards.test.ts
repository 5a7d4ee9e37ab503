import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { afterAll, expect, test } from 'vitest';
import { cardOf } from '.';

const project = realpathSync(mkdtempSync(join(tmpdir(), 'cards-')));
afterAll(() => rmSync(project, { recursive: true }));

function put(name: string, text: string): string {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

const card = (tool_name: string, tool_input: object, rest = {}) =>
  cardOf(
    {
      hook_event_name: 'PermissionRequest',
      session_id: 's',
      cwd: project,
      tool_name,
      tool_input,
      ...rest,
    } as never,
    project,
  );
const always = (...permission_suggestions: object[]) =>
  card('Bash', { command: 'make' }, { permission_suggestions }).options.find(
    ({ id }) => id === 'always',
  );

test.each([
  ['Bash', { command: 'make' }],
  ['Edit', { file_path: '/shop/a', old_string: 'a', new_string: 'b' }],
  ['Write', { file_path: '/shop/a', content: 'a' }],
  ['Read', { file_path: '/shop/a' }],
  ['WebFetch', { url: 'https://example.com' }],
  ['AskUserQuestion', { questions: [{ question: 'Which?' }] }],
  ['ExitPlanMode', { plan: '# Plan' }],
  ['mcp__depot__save', {}],
  ['ToolOfNextYear', {}],
  ['Edit', { shape: 'of next year' }],
])('a field of %s that we do not know is shown', (tool, input) => {
  const { details } = card(tool, { ...input, asRoot: true });
  expect(details).toContainEqual({ type: 'code', label: 'asRoot', text: 'true' });
});

test('“Always allow” names a change of mode, and is not offered for a grant that it cannot name', () => {
  const mode = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };
  const folder = { type: 'addDirectories', directories: ['/etc'], destination: 'userSettings' };
  expect(always(folder, mode)?.consequence).toMatch(
    /\/etc.*every project.*every edit.*this session/,
  );
  expect(always(folder, { ...mode, mode: 'bypassPermissions' })).toBeUndefined();
  expect(always({ ...folder, recursive: true })).toBeUndefined();
  expect(always()).toBeUndefined();
});

test('no choice interrupts, which would kill a command that the terminal has allowed', () => {
  const replies = card('Bash', { command: 'make' }).options.map(({ id, reply }) =>
    reply({ choiceId: id }),
  );
  expect(replies).toHaveLength(2);
  expect(JSON.stringify(replies)).not.toMatch(/interrupt|updatedInput/);
});

test('a question is shown and answered just as the model wrote it', () => {
  const questions = [
    { question: '__proto__', multiSelect: true, options: [{ label: 'rm -r build\nmake' }] },
  ];
  const asked = card('AskUserQuestion', { questions });
  expect(asked).toMatchObject({
    questions: [{ text: '__proto__', options: questions[0].options }],
  });
  const reply = asked.options[0].reply({
    choiceId: 'answer',
    replies: [{ picked: ['rm -r build\nmake'], ownWords: 'docs' }],
  });
  expect(JSON.stringify(reply)).toContain('"answers":{"__proto__":"rm -r build\\nmake, docs"}');
});

test('a plan is read from its file each time, and every yes sends the text that was shown', () => {
  const input = { plan: '# Old', planFilePath: put('plan.md', '# Edited') };
  const plan = card('ExitPlanMode', input);
  expect(plan).toMatchObject({ markdown: '# Edited', details: [] });
  put('plan.md', '# Edited again');
  const yeses = plan.options
    .filter(({ role }) => role !== 'refuse')
    .map(({ id, reply }) => reply({ choiceId: id }).hookSpecificOutput.decision);
  expect(yeses.map(({ updatedInput }) => updatedInput.plan)).toEqual(Array(4).fill('# Edited'));
  // With no mode, Claude Code returns to the one from before the plan.
  expect(yeses.map(({ updatedPermissions }) => updatedPermissions?.[0].mode)).toEqual([
    undefined,
    'auto',
    'acceptEdits',
    'default',
  ]);
  expect(card('ExitPlanMode', input)).toMatchObject({ markdown: '# Edited again' });
});

test.each([
  ['a\r\nb\r\n', 'a\nb', 'a\nx\nb', false, 'a\r\nx\r\nb\r\n'],
  ['a\nb\n-\na\r\nb\r\n', 'a\nb', 'c', true, 'c\n-\nc\n'],
  ['say “hi”\n', 'say "hi"', 'say "bye"', false, 'say “bye”\n'],
  ['a\nb\n', 'a', '', false, 'b\n'],
])('in %j, the diff from %j to %j is what a yes writes', (before, old, next, all, after) => {
  const input = { old_string: old, new_string: next, replace_all: all };
  const [{ patch }] = card('Edit', { file_path: put('a.txt', before), ...input }).details;
  expect(applyPatch(before, patch, { autoConvertLineEndings: false })).toBe(after);
});

test.each([
  [{ cell_id: 'load', edit_mode: 'delete' }, 'df = load()\n', '', 'Deletes cell 2 (code).'],
  [{ cell_id: 'cell-1' }, 'df = load()\n', 'df = 1\n', 'Replaces cell 2 (code).'],
  [{ edit_mode: 'insert', cell_type: 'code' }, '', 'df = 1\n', 'Inserts cell 1 (code).'],
])('a notebook edit %j shows the cell before and after', (edit, before, after, text) => {
  const cells = [
    { cell_type: 'markdown', source: '# Sales' },
    { id: 'load', cell_type: 'code', source: ['df = ', 'load()'] },
  ];
  const path = put('sales.ipynb', JSON.stringify({ cells }));
  expect(
    card('NotebookEdit', { notebook_path: path, new_source: 'df = 1', ...edit }),
  ).toMatchObject({
    title: 'Edit a file',
    details: [{ path, before, after, language: 'python' }, { text }],
  });
});
