import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROW_PIXELS, rowPlaces } from './row-places';

test('rows follow one another, and every pixel of a row leads back to it', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(30)), fc.nat(30), (divided, row) => {
      const { topOf, rowAt } = rowPlaces(divided.sort((a, b) => a - b));
      expect(topOf(0)).toBe(0);
      expect(topOf(row + 1) - topOf(row)).toBe(ROW_PIXELS * (divided.includes(row) ? 2 : 1));
      expect([rowAt(topOf(row)), rowAt(topOf(row + 1) - 1)]).toEqual([row, row]);
    }),
    { seed: 1 },
  );
});
