import { expect, test } from 'vitest';
import { matchesRule } from '../../wildcard';
import { askOf } from './ask';
import { cardOf } from './card';

function card(permission: string, pattern: string, metadata = {}, input?: Record<string, unknown>) {
  const raw = {
    id: 'p1',
    sessionID: 's1',
    permission,
    patterns: [pattern],
    metadata,
    tool: { messageID: 'm1' },
  };
  const ask = askOf(raw, { apiVersion: 1, type: 'permission', directory: '/srv' });
  return cardOf(ask, { tool: permission, input });
}

test.each([
  ['read', 'config/.env.local', 'Read a file', ['config/.env.local usually holds secrets.']],
  ['read', '.env.example', 'Read a file', []],
  ['external_directory', '/etc/*', 'Reach outside the project', ['This is outside the project.']],
  ['webfetch', 'https://example.com/a', 'Fetch a web page', []],
  ['grep', 'TODO', 'Search in files', []],
])('a card for %s of %s', (permission, text, title, warnings) => {
  expect(card(permission, text)).toMatchObject({ title, warnings, details: [{ text }] });
});

test('a command is shown as its whole line, not as its patterns', () => {
  const command = 'make > /dev/null';
  expect(card('bash', 'make', { command }).details).toMatchObject([{ text: command }]);
});

test('an edit without a diff is incomplete until its call is known', () => {
  expect(card('edit', 'a.txt').partial).toBe(true);
  expect(card('edit', 'a.txt', {}, { oldString: 'a', newString: 'b' })).toMatchObject({
    details: [{ type: 'change', path: 'a.txt', before: 'a', after: 'b' }],
  });
});

test('a request in an unknown form is shown as it came', () => {
  const ask = askOf(
    { id: 'p1', wants: 'tea' },
    { apiVersion: 1, type: 'permission', directory: '' },
  );
  expect(cardOf(ask, undefined).details).toMatchObject([
    { text: expect.stringContaining('"wants": "tea"') },
  ]);
});

test.each([
  ['git status --short', 'git status *', true],
  ['git status', 'git status *', true],
  ['git statuses', 'git status *', false],
  ['src\\a.ts', 'src/?.ts', true],
  ['aXts', 'a.ts', false],
])('%s against the rule %s is %s', (subject, rule, matches) => {
  expect(matchesRule(subject, rule)).toBe(matches);
});
