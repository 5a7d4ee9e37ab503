import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareTexts as compare, type Line, runsOf } from './lines';
import { parsePatch } from './patch';

const file = fc
  .array(fc.constantFrom('a\n', 'a\n', 'a\n', 'b\n', 'a\r\n', '-- c\n', '++ d\n'), {
    maxLength: 40,
    size: 'max',
  })
  .map((lines) => lines.join(''));
const linesOf = (patch: string) => parsePatch(patch).flatMap(({ lines }) => lines);
const without = (lines: Line[], kind: Line['kind']) =>
  lines.flatMap((line) => (line.kind === kind || line.kind === 'note' ? [] : line.text)).join('');

test('a diff holds both texts exactly, and folds only unchanged lines', () => {
  fc.assert(
    fc.property(file, file, (before, after) => {
      const lines = compare(before, after);
      expect([without(lines, 'added'), without(lines, 'removed')]).toEqual([before, after]);
      const runs = runsOf(lines);
      expect(runs.flatMap(({ from, to }) => lines.slice(from, to))).toEqual(lines);
      const folded = runs.flatMap(({ from, to, folded }) => (folded ? lines.slice(from, to) : []));
      expect(folded.filter(({ kind }) => kind !== 'same')).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('each line of a patch is numbered as it stands in its file, and no change is dropped', () => {
  fc.assert(
    fc.property(file, file, (before, after) => {
      const lines = linesOf(createPatch('f', before, after));
      const [old, fresh] = [before, after].map((text) => text.split(/(?<=\n)/).filter(Boolean));
      for (const line of lines) {
        if (line.before) expect(old[line.before - 1]).toBe(line.text);
        if (line.after) expect(fresh[line.after - 1]).toBe(line.text);
      }
      const tally = (kind: string) => lines.filter((line) => line.kind === kind).length;
      expect(tally('added') - tally('removed')).toBe(fresh.length - old.length);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('what is not understood in a patch is still shown', () => {
  expect(linesOf('Binary files differ\n')).toEqual([
    { kind: 'note', text: 'Binary files differ\n' },
  ]);
});

test('a rewrite too large to compare is shown as all removed, then all added, and says so', () => {
  const text = (word: string) =>
    Array.from({ length: 2_000 }, (_, index) => `${word} ${index}\n`).join('');
  const lines = compare(text('old'), text('new'));
  expect(lines[0]).toMatchObject({ kind: 'note', text: expect.stringContaining('Too much') });
  expect([without(lines, 'added'), without(lines, 'removed')]).toEqual([text('old'), text('new')]);
});
