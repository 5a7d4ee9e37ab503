/** A stretch of text to wrap in a class. Ranges are in order, and do not overlap. */
export interface StyledRange {
  start: number;
  end: number;
  style: string;
}

/** The parts of the ranges that lie between `from` and `to`, counted from `origin`. */
export function clip(
  ranges: StyledRange[],
  from: number,
  to: number,
  origin = from,
): StyledRange[] {
  return ranges.flatMap(({ start, end, style }) => {
    const [first, last] = [Math.max(start, from), Math.min(end, to)];
    return first < last ? { start: first - origin, end: last - origin, style } : [];
  });
}

/** The ranges of `top`, with those of `bottom` wherever they leave room. */
export function overlay(top: StyledRange[], bottom: StyledRange[]): StyledRange[] {
  return [
    ...top.flatMap((range, index) => [
      ...clip(bottom, top[index - 1]?.end ?? 0, range.start, 0),
      range,
    ]),
    ...clip(bottom, top.at(-1)?.end ?? 0, Infinity, 0),
  ];
}
