/** The last position below `length` whose value is at most `target`, or -1. Values must ascend. */
export function lastAtMost(
  length: number,
  valueAt: (at: number) => number,
  target: number,
): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) <= target) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
