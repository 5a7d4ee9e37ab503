import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitHidden } from './hidden-characters';

const flagged = (text: string) =>
  splitHidden(text).flatMap((part) => (typeof part === 'string' ? [] : part.codePoint));

test.each([
  ['a right-to-left override', 'a\u202Eb', 'U+202E'],
  ['an isolate', 'a\u2066b', 'U+2066'],
  ['a zero-width space', 'r\u200Bm', 'U+200B'],
  ['a joiner between Latin letters', 'r\u200Dm', 'U+200D'],
  ['an escape', '\u001B[8m', 'U+001B'],
  ['a lone carriage return', 'rm -r x\recho', 'U+000D'],
  ['a tag character', 'a\u{E0041}', 'U+E0041'],
])('%s is flagged', (_, text, codePoint) => {
  expect(flagged(text)).toEqual([codePoint]);
});

test.each(['مرحبا بالعالم', 'שלום', 'می\u200Cخواهم', '👨‍👩‍👧 ❤️ 👍🏽 1️⃣ 🇳🇱', 'a\tb\r\nc\n'])(
  '%j is ordinary',
  (text) => {
    expect(flagged(text)).toEqual([]);
  },
);

test('splitting loses nothing', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const restored = splitHidden(text).map((part) =>
        typeof part === 'string'
          ? part
          : String.fromCodePoint(Number.parseInt(part.codePoint.slice(2), 16)),
      );
      expect(restored.join('')).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});
