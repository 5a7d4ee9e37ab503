import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutAt, missingFrom, type Ranges, withRange } from './ranges';

const LENGTH = 40;
const place = fc.integer({ min: -5, max: LENGTH + 5 }).map((at) => Math.max(at, 0));
const change = fc.oneof(fc.tuple(place, place), place);

test('exactly the rows that were never covered are missing', () => {
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      let ranges: Ranges = [];
      const covered = Array<boolean>(LENGTH).fill(false);
      for (const each of changes) {
        ranges = typeof each === 'number' ? cutAt(ranges, each) : withRange(ranges, each);
        if (typeof each === 'number') covered.fill(false, each);
        else covered.fill(true, ...each);
      }
      const claimed = Array<boolean>(LENGTH).fill(true);
      for (const range of missingFrom(ranges, LENGTH)) claimed.fill(false, ...range);
      expect(claimed).toEqual(covered);
    }),
    { seed: 1, numRuns: 500 },
  );
});
