import { expect, test } from 'vitest';
import { cardOf } from '.';

const card = (tool_name: string, tool_input: object, rest = {}) =>
  cardOf(
    {
      hook_event_name: 'PermissionRequest',
      session_id: 's',
      cwd: '/shop',
      tool_name,
      tool_input,
      ...rest,
    } as never,
    '/shop',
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
  ['AskUserQuestion', { questions: [] }],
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
