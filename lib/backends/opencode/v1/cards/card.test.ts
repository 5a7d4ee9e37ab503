import { expect, test } from 'vitest';
import { matchesRule } from '../../wildcard';
import { OPENCODE } from '../program';
import { askOf } from './ask';
import { cardOf } from './card';
import { choicesFor } from './choices';

const SOURCE = { apiVersion: 1, type: 'permission', directory: '/srv', server: '' } as const;
const tool = { messageID: 'm1', callID: 'c1' };

function card(
  permission: string,
  pattern: string,
  metadata = {},
  input?: Record<string, unknown>,
  name = permission,
) {
  const raw = {
    id: 'p1',
    sessionID: 's1',
    permission,
    patterns: [pattern],
    always: ['*'],
    metadata,
    tool,
  };
  return cardOf(askOf(raw, SOURCE), { tool: name, input });
}

test.each([
  ['read', 'config/.env.local', 'Read a file', ['config/.env.local usually holds secrets.']],
  ['read', '.env.example', 'Read a file', []],
  ['webfetch', 'https://example.com/a', 'Fetch a web page', []],
  ['grep', 'TODO', 'Search in files', []],
])('a card for %s of %s', (permission, text, title, warnings) => {
  expect(card(permission, text)).toMatchObject({
    title,
    warnings,
    details: [{ text }],
    stepId: 'm1',
  });
});

test('a command is shown as its whole line, not as its patterns', () => {
  const command = 'make > /dev/null';
  expect(card('bash', 'make', { command }, { command }).details).toMatchObject([
    { text: command, isCommand: true },
  ]);
});

test.each(['edit', 'bash', 'external_directory', 'shop_order'])(
  '%s cannot be allowed until its call is known',
  (name) => {
    const incomplete = card(name, 'a.txt');
    expect(incomplete.partial).toBe(true);
    expect(choicesFor(incomplete, { program: OPENCODE, open: [], abandoned: [] })).toMatchObject([
      { id: 'reject' },
    ]);
    expect(card(name, 'a.txt', {}, {}).partial).toBeUndefined();
  },
);

test("an edit without a diff is shown from its call's input", () => {
  expect(
    card('edit', 'a.txt', {}, { path: 'a.txt', oldString: 'a', newString: 'b' }).details,
  ).toEqual([{ type: 'change', path: 'a.txt', before: 'a', after: 'b', isExcerpt: true }]);
  const patchText = '*** Update File: a.txt\n*** Move to: .env\n';
  expect(card('edit', 'a.txt', {}, { patchText }, 'apply_patch').warnings).toEqual([
    '.env usually holds secrets.',
  ]);
});

test.each(['bash', 'edit', 'read', 'external_directory', 'task', 'doom_loop', 'shop_order'])(
  'a field of %s that we do not understand is shown',
  (permission) => {
    const raw = {
      id: 'p1',
      permission,
      patterns: ['a'],
      metadata: { diff: '+a', asRoot: true },
      expires: 5,
    };
    expect(cardOf(askOf(raw, SOURCE)).details).toEqual(
      expect.arrayContaining([
        { type: 'code', label: 'asRoot', text: 'true' },
        { type: 'code', label: 'expires', text: '5' },
      ]),
    );
  },
);

test('a question with missing and unknown fields can still be answered', () => {
  const questions = [{ question: '', options: null, risk: 'high' }];
  expect(cardOf(askOf({ id: 'q1', questions }, { ...SOURCE, type: 'question' }))).toMatchObject({
    questions: [{ text: '', options: [], allowsOwnWords: true }],
    details: [{ label: 'risk', text: 'high' }],
  });
});

test('a request in an unknown form is shown as it came', () => {
  expect(cardOf(askOf({ id: 'p1', wants: 'tea' }, SOURCE)).details).toMatchObject([
    { text: expect.stringContaining('"wants": "tea"') },
  ]);
});

test("Kilo's flags withhold “always”, and warn of a command outside the sandbox", () => {
  const flagged = card(
    'sandbox_escalation',
    'git push',
    { sandboxEscalation: true, disableAlways: true },
    {},
  );
  expect(flagged).toMatchObject({
    details: [{ text: 'git push', isCommand: true }],
    warnings: ['This runs outside the sandbox.'],
    needsCard: true,
  });
  const choices = choicesFor(flagged, { program: OPENCODE, open: [], abandoned: [] });
  expect(choices.map(({ id }) => id)).toEqual(['once', 'reject']);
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
