import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { FileChange } from '@/lib/model/request';
import { overwritten, turnWork } from '@/lib/model/turn-work';
import { additionTo, quoteOf } from './quote';
import { reviewOf } from './review';

const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
const patch = (path: string, before: string, after: string, context = 1): FileChange => ({
  type: 'patch',
  path,
  patch: createPatch(path, before, after, undefined, undefined, { context }),
});
const filesAfter = async (...changes: FileChange[]) =>
  (await reviewOf(turnWork(changes, []))).files;

test('any edits of one file show as their net change, at the lines that the file has in the end', async () => {
  const edit = fc.record({ at: fc.nat(30), remove: fc.nat(3), add: fc.nat(3), context: fc.nat(3) });
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 6 }), async (edits) => {
      const first = Array.from({ length: 30 }, (_, index) => `old ${index}`);
      let last = first;
      const changes = edits.map(({ at, remove, add, context }, step) => {
        const before = textOf(last);
        const added = Array.from({ length: add }, (_, index) => `new ${step}.${index}`);
        last = last.toSpliced(at, remove, ...added);
        return patch('a.ts', before, textOf(last), context);
      });
      const [file, ...others] = await filesAfter(...changes);
      const shown = (kind: string) =>
        file.lines.filter((line) => line.kind === kind).map(({ text }) => text.trim());
      expect(others).toEqual([]);
      expect(shown('added')).toEqual(last.filter((line) => !first.includes(line)));
      expect(shown('removed')).toEqual(first.filter((line) => !last.includes(line)));
      for (const { text, before, after } of file.lines) {
        if (before) expect(text.trim()).toBe(first[before - 1]);
        if (after) expect(text.trim()).toBe(last[after - 1]);
      }
    }),
    { seed: 19, numRuns: 300 },
  );
});

test('a file that was made, edited and moved is one new file', async () => {
  expect(
    await filesAfter(
      { type: 'change', path: 'b.ts', before: null, after: 'one\ntwo\n' },
      { ...patch('b.ts', 'one\ntwo\n', 'one\n2\n'), movedTo: 'c.ts' },
      patch('c.ts', 'one\n2\n', 'one\n2\n3\n'),
      patch('a/a.ts', 'a\n', 'b\n'),
    ),
  ).toMatchObject([
    { path: 'b.ts', movedTo: 'c.ts', action: 'create', added: 3, removed: 0 },
    { path: 'a/a.ts', added: 1, removed: 1 },
  ]);
});

test.each<[string, FileChange]>([
  ['a command changed the file in between', patch('a.ts', 'formatted\n', 'c\n')],
  ['the record lacks the earlier text', overwritten('a.ts', 'c\n')],
  [
    'a line number is absurd',
    { type: 'patch', path: 'a.ts', patch: '@@ -9999999999 +1 @@\n-b\n+c\n' },
  ],
])('edits show one after the other if %s', async (_, second) => {
  const [{ lines }] = await filesAfter(patch('a.ts', 'a\n', 'b\n'), second);
  expect(lines.map(({ text }) => text.trim())).toEqual(
    expect.arrayContaining(['Edit 1 of 2', 'a', 'b', 'Edit 2 of 2', 'c']),
  );
});

test('a file too large for the limit is listed without its diff', async () => {
  const huge = overwritten('big.json', 'x'.repeat(9 * 2 ** 20));
  expect(await filesAfter(huge, patch('a.ts', 'a\n', 'b\n'))).toMatchObject([
    { path: 'a.ts', added: 1 },
    { path: 'big.json', isOmitted: true },
  ]);
});

test('a quote is one visible line that names the file and the line', () => {
  const file = { path: 'old.ts', movedTo: 'src/a\n/clear.ts', lines: [] };
  expect([
    quoteOf({ kind: 'added', text: '\t\treturn 1;\u{E0041}\r\n', after: 7 }, file),
    quoteOf({ kind: 'removed', text: '\n', before: 3 }, file),
  ]).toEqual(['> src/a /clear.ts:7: return 1;<U+E0041>', '> src/a /clear.ts:3 (removed)']);
  expect(['', 'a', 'a\n', 'a\n\n'].map((reply) => reply + additionTo(reply, '> q'))).toEqual([
    '> q\n',
    ...Array(3).fill('a\n\n> q\n'),
  ]);
});

test('an edit whose place in the file is unknown is quoted without a line number', async () => {
  const edit = (before: string, after: string) =>
    ({ type: 'change', path: 'a.ts', before, after, isExcerpt: true }) as const;
  const [file] = await filesAfter(edit('a', 'b'), edit('b', 'c'));
  const quotes = file.lines.filter(({ kind }) => kind !== 'note').map((one) => quoteOf(one, file));
  expect(quotes).toEqual(['> a.ts (removed): a', '> a.ts: b', '> a.ts (removed): b', '> a.ts: c']);
});
