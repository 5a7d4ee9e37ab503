import { expect, test } from 'vitest';
import { requestAlert } from './alert-text';

const choices = [
  { id: 'yes', label: 'Allow', role: 'accept' },
  { id: 'no', label: 'Deny', role: 'refuse' },
];
const common = { title: 'Run a command', warnings: [], details: [], choices };
const command = (text: string) => ({
  ...common,
  kind: 'approval',
  details: [{ type: 'code', label: 'Command', text, isCommand: true }],
});
const question = (more = {}) => ({
  ...common,
  kind: 'question',
  questions: [{ id: 'q', text: 'Which?', options: [{ label: 'A' }, { label: 'B' }], ...more }],
});
const alertFor = (request: object, more = {}, hideDetails = false) =>
  requestAlert(
    { request, source: { server: 'Desk', ancestry: ['Fix it'] }, ...more } as never,
    hideDetails,
  );

test('a dangerous command says its danger first, and can only be reviewed', () => {
  const dangers = ['Force-pushes'];
  const { message, buttons } = alertFor(command('git push -f'), { dangers });
  expect(message).toBe('Force-pushes. Run a command: git push -f');
  expect(buttons).toEqual([{ title: 'Review' }]);
  expect(alertFor(command('git push -f'), { dangers }, true).message).not.toMatch(/push/);
});

test.each([
  ['a question with details', question({ details: { label: 'Terms', text: 'Read me' } })],
  ['a secret question', question({ secret: true })],
  ['a command with a look-alike letter', command('curl p\u0430ypal.com')],
])('%s can only be reviewed', (_, request) => {
  expect(alertFor(request).buttons).toEqual([{ title: 'Review' }]);
});

test.each([command('make'), question()])(
  'each button ($kind) carries the fingerprint',
  (request) => {
    const { buttons } = alertFor(request, { fingerprint: 'f1', dangers: [] });
    expect(buttons.map(({ answer }) => answer?.fingerprint)).toEqual(['f1', 'f1']);
  },
);

test.each([
  [{ type: 'prose', label: 'Reason', text: 'Get the latest commits' }, ['Allow', 'Deny']],
  [{ type: 'code', label: 'timeout', text: '60000' }, ['Allow', 'Deny']],
  [{ type: 'code', label: 'Reason', text: 'An input of the tool' }, ['Review']],
  [{ type: 'code', label: 'Folder', text: '/srv' }, ['Review']],
])('a short command with %j has the buttons %j', (detail, titles) => {
  const request = command('git fetch');
  const { buttons } = alertFor({ ...request, details: [...request.details, detail] });
  expect(buttons.map(({ title }) => title)).toEqual(titles);
});
