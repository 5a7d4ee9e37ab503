import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareTexts } from './lines';
import { piecesOf } from './long-line';
import { changedWords, textOf } from './words';

/** Each changed line as it first shows, with `…` for a fold. */
function shown(before: string, after: string) {
  const lines = compareTexts(before, after);
  const words = changedWords(lines);
  return lines.map((line) =>
    piecesOf(textOf(line), words.get(line))
      .map(({ from, to, folded }) => (folded ? '…' : line.text.slice(from, to)))
      .join(''),
  );
}

const filler = 'retry: true, '.repeat(70);

test.each([
  ['near the end', `${filler}wait: 30 }`, `${filler}wait: 90 }`],
  ['at both ends', `a: 1, ${filler}wait: 30 }`, `a: 2, ${filler}wait: 90 }`],
  ['within a megabyte', `${'x'.repeat(1e6)} 30 ${filler}`, `${'x'.repeat(1e6)} 90 ${filler}`],
  ['after other removed lines', `a\nb\nc\nd\n${filler}30`, `${filler}90`],
])('a change %s is in view, and the rest is folded', (_, before, after) => {
  const [old, fresh] = shown(before, after).slice(-2);
  expect(old).toMatch(/^.{40,90}….{40} ?30.{0,41}…?$/);
  expect(fresh).toMatch(/^.{40,90}….{40} ?90.{0,41}…?$/);
});

test('the old line shows the place of an insertion', () => {
  const [old] = shown(`${filler}here, ${filler}`, `${filler}here, now, ${filler}`);
  expect(old).toMatch(/….*here.*…/);
});

test('whatever is folded is in both lines, and no character is split', () => {
  const text = fc.string({ unit: fc.constantFrom(filler, '😀'.repeat(99), '😁', 'a', ' ', '9') });
  fc.assert(
    fc.property(text, text, text, text, (start, old, fresh, end) => {
      const lines = compareTexts(start + old + end, start + fresh + end);
      const words = changedWords(lines);
      for (const [line, ranges] of words) {
        const pieces = piecesOf(line.text, ranges);
        const texts = pieces.map(({ from, to }) => line.text.slice(from, to));
        expect(texts.join('')).toBe(line.text);
        expect(texts.every((one) => one.isWellFormed())).toBe(true);
        for (const folded of texts.filter((_, index) => pieces[index]?.folded))
          expect(lines.every((one) => one.text.includes(folded))).toBe(true);
      }
    }),
    { seed: 1 },
  );
});
