import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endsOf } from './text-ends';

test('a short text is shown whole', () => {
  expect(endsOf('make\n'.repeat(12))).toBeUndefined();
});

test('what fits the room is shown whole, in rows and in width', () => {
  const text = `${'x'.repeat(90)}\n`.repeat(20);
  expect(endsOf(text, 0, { rows: 20, columns: 90 })).toBeUndefined();
  expect(endsOf(text, 0, { rows: 19, columns: 90 })?.lines).toBe(13);
  expect(endsOf(text, 0, { rows: 20, columns: 89 })).toBeDefined();
});

test('a long text shows its start and its last word, and counts all that is hidden', () => {
  const filler = fc.array(fc.constantFrom('\n', '\n'.repeat(30), 'x'.repeat(700), '😀', ' '));
  fc.assert(
    fc.property(filler, fc.nat(50), (middle, blanks) => {
      const text = `first${'\n'.repeat(15)}${middle.join('')}\nlast${'\n'.repeat(blanks)}`;
      const ends = endsOf(text);
      expect(ends?.head).toMatch(/^first/);
      expect(ends?.tail).toMatch(/last$/);
      expect(text.slice(ends?.tailStart).trimEnd()).toBe(ends?.tail);
      expect(endsOf(text, ends?.characters)).toBeUndefined();
      expect(ends?.characters).toBe(text.length - `${ends?.head}${ends?.tail}`.length);
    }),
    { seed: 1 },
  );
});
