import { lastAtMost } from '@/lib/model/binary-search';

/** As in events.css. */
export const ROW_PIXELS = 24;

export interface RowPlaces {
  topOf(row: number): number;
  rowAt(y: number): number;
}

/**
 * Where the rows of a virtual list lie. All are one height, except that a divider doubles its
 * row's, so places are computed instead of stored. `divided` lists those rows in order.
 */
export function rowPlaces(divided: number[]): RowPlaces {
  const countBelow = (limit: number, valueAt: (at: number) => number): number =>
    lastAtMost(divided.length, valueAt, limit - 1) + 1;
  const rowOfDivider = (at: number): number => divided[at] ?? 0;
  return {
    topOf: (row) => ROW_PIXELS * (row + countBelow(row, rowOfDivider)),
    rowAt(y) {
      const line = Math.floor(y / ROW_PIXELS);
      return line - countBelow(line, (at) => rowOfDivider(at) + at);
    },
  };
}
