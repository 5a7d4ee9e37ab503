import fc from 'fast-check';
import { expect, test } from 'vitest';
import { count, oneLine, roughDuration, tail } from './text';

test('a cut text keeps to its limit, and never splits a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 2, max: 12 }), (text, max) => {
      for (const cut of [oneLine(text, max), tail(text, max)]) {
        expect(cut.length).toBeLessThanOrEqual(max);
        expect(cut.isWellFormed()).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test('a cut is marked', () => {
  expect([oneLine(' a\r\n b '), oneLine('abcdef', 4), tail('abcdef', 4)]).toEqual([
    'a b',
    'abc…',
    '…def',
  ]);
});

test('durations are rounded down to one unit', () => {
  expect([-5, 59_999, 60_000, 7_200_000, 259_200_000].map(roughDuration)).toEqual([
    '0 s',
    '59 s',
    '1 min',
    '2 h',
    '3 d',
  ]);
});

test('a count has its plural, and separators from a thousand on', () => {
  expect([1, 999, 1_000].map((amount) => count(amount, 'row'))).toEqual([
    '1 row',
    '999 rows',
    '1,000 rows',
  ]);
});
