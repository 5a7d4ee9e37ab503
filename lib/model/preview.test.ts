import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closingQuestion, firstSentence, preview } from './preview';

test.each([
  ['## Summary\n\nAll 41 tests pass. I also tidied up.', 'All 41 tests pass.'],
  [
    '## Summary\r\n**2 tests** still fail in `cart_total.ts`.',
    '2 tests still fail in cart_total.ts.',
  ],
  ['**Summary:**\n- Fixed the *rounding* bug\n- Added tests', 'Fixed the rounding bug'],
  ['Summary\n=======\nSee [the docs](https://example.com/a).', 'See the docs.'],
  ['Done. The build is green. More follows.', 'Done. The build is green.'],
  [
    'Here is what I changed:\n\n1. Moved the parser\n2. Other',
    'Here is what I changed: Moved the parser',
  ],
  [
    '```sh\nnpm test\n```\n---\n| a | b |\n|---|---|\n> It passes\n> on Linux.',
    'It passes on Linux.',
  ],
  [
    'Renamed `__init__` and `*.ts`, e.g. in snake_case_name, as 2 * 3 * 4.',
    'Renamed __init__ and *.ts, e.g. in snake_case_name, as 2 * 3 * 4.',
  ],
  ['**The `build` step is fixed.** Details below.', 'The build step is fixed.'],
  ['すべてのテストが通りました。次に進みます。', 'すべてのテストが通りました。'],
  ['# Only a heading', 'Only a heading'],
  ['```\nonly code\n```', 'only code'],
  ['', ''],
])('%j begins with %j', (markdown, sentence) => {
  expect(firstSentence(markdown)).toBe(sentence);
});

test.each([
  ['## Summary\nIt builds.\n\nShall I **push** it?', 'Shall I push it?'],
  ['It builds. Push it? Otherwise I stop here.', 'Push it?'],
  ['Which port do you want?\n\n1. 8080\n2. 9000', 'Which port do you want?'],
  ['Two things are open:\n- Keep the old API?\n- Bump the version?', 'Keep the old API?'],
  ['Why did it fail? The port was taken.\n\nIt is fixed now.', undefined],
  ['It now reads:\n```ts\nconst a = b ?\n```', undefined],
  ['The address is now `/search?` with a query.', undefined],
])('%j ends on the question %j', (markdown, question) => {
  expect(closingQuestion(markdown)).toBe(question);
});

test('a preview prefers the question to the opening', () => {
  expect(preview('The tests pass now.\n\nShall I push?')).toBe('Shall I push?');
  expect(preview('The tests pass now.\n\nI pushed.')).toBe('The tests pass now.');
});

test('any text gives one short line', () => {
  const piece = fc.constantFrom(
    '*',
    '_',
    '`',
    '```',
    '\n',
    ' ',
    '[',
    '](',
    ')',
    '# ',
    'a',
    '?',
    '- ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 400, size: 'max' }), (pieces) => {
      expect(preview(pieces.join(''))).toMatch(/^.{0,200}$/);
    }),
    { seed: 1 },
  );
});
