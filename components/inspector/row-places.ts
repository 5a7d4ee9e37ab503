/** As in events.css. */
export const ROW_PIXELS = 24;

/**
 * Where the rows of a virtual list lie. All are one height, except that a divider doubles its
 * row's, so places are computed instead of stored. `divided` lists those rows in order.
 */
export function rowPlaces(divided: number[]): {
  topOf(row: number): number;
  rowAt(y: number): number;
} {
  function countWhile(holds: (row: number, index: number) => boolean): number {
    let [low, high] = [0, divided.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(divided[middle] ?? 0, middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return {
    topOf: (row) => ROW_PIXELS * (row + countWhile((tall) => tall < row)),
    rowAt(y) {
      const line = Math.floor(y / ROW_PIXELS);
      return line - countWhile((tall, before) => tall + before < line);
    },
  };
}
