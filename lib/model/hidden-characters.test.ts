import fc from 'fast-check';
import { expect, test } from 'vitest';
import { marksIn, spellOutHidden, textWarnings } from './hidden-characters';

const flagged = (text: string) => marksIn(text).map(({ codePoint }) => codePoint);

test.each([
  ['a right-to-left override', 'a\u202Eb', 'U+202E'],
  ['an isolate', 'a\u2066b', 'U+2066'],
  ['a zero-width space', 'r\u200Bm', 'U+200B'],
  ['a joiner between Latin letters', 'r\u200Dm', 'U+200D'],
  ['an escape', '\u001B[8m', 'U+001B'],
  ['a lone carriage return', 'rm -r x\recho', 'U+000D'],
  ['a tag character', 'a\u{E0041}', 'U+E0041'],
  ['a Cyrillic letter in a Latin word', 'curl p\u0430ypal.com', 'U+0430'],
  ['the same in a Russian sentence', 'открой p\u0430ypal.com', 'U+0430'],
  ['the same against Japanese', 'p\u0430ypalを開く', 'U+0430'],
  ['a Greek letter in a Latin word', 'npm i l\u03BFdash', 'U+03BF'],
  ['a full-width letter', 'git\uFF48ub.com', 'U+FF48'],
  ['a mathematical letter', '\u{1D5CB}m a', 'U+1D5CB'],
  ['a Cyrillic option', 'ls -\u0430', 'U+0430'],
])('%s is flagged', (_, text, codePoint) => {
  expect(flagged(text)).toEqual([codePoint]);
});

test.each([
  'مرحبا بالعالم',
  'שלום',
  'می\u200Cخواهم',
  '👨‍👩‍👧 ❤️ 👍🏽 1️⃣ 🇳🇱',
  'a\tb\r\nc\n',
  'git commit -m "а роза упала"',
  'printf "\\nПривет"',
  'Καλημέρα από το Docker',
  '5 μs, 3 kΩ, α = 0.5',
  'café ışık Việt',
  'ＡＰＩを使う npm',
])('%j is ordinary', (text) => {
  expect(flagged(text)).toEqual([]);
});

test('a word wholly of look-alikes is flagged among Latin words', () => {
  expect(spellOutHidden('\u0441\u0440 a b')).toBe('<U+0441><U+0440> a b');
});

test('a card warns of each kind that it shows, and of nothing that it does not show', () => {
  const warnings = (text: string, wire = '') =>
    textWarnings({ details: [{ text }], wire } as never);
  expect(warnings('a\u200B')).toEqual([expect.stringContaining('hidden characters')]);
  expect(warnings('c\u0430t')).toEqual([expect.stringContaining('look-alike letters')]);
  expect(warnings('cat', 'c\u0430t\u200B')).toEqual([]);
});

test('spelling out loses nothing', () => {
  const unit = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('a', '\u0430', '\u200B'));
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const restored = spellOutHidden(text).replace(/<U\+(\w+)>/g, (_, hex) =>
        String.fromCodePoint(Number.parseInt(hex, 16)),
      );
      expect(restored).toBe(text);
    }),
    { seed: 1, numRuns: 200 },
  );
});
