/** Stretches of a line, in order, with space between them. */
export type Ranges = readonly Range[];
export type Range = readonly [from: number, to: number];

export function withRange(ranges: Ranges, [from, to]: Range): Ranges {
  if (to <= from) return ranges;
  const touching = ranges.filter(([start, end]) => end >= from && start <= to).flat();
  return [
    ...ranges.filter(([, end]) => end < from),
    [Math.min(from, ...touching), Math.max(to, ...touching)],
    ...ranges.filter(([start]) => start > to),
  ];
}

export function cutAt(ranges: Ranges, limit: number): Ranges {
  return ranges.filter(([from]) => from < limit).map(([from, to]) => [from, Math.min(to, limit)]);
}

export function lengthOf(ranges: Ranges): number {
  return ranges.reduce((sum, [from, to]) => sum + to - from, 0);
}

/** What the ranges leave out, from 0 to `length`. */
export function missingFrom(ranges: Ranges, length: number): Ranges {
  const covered = cutAt(ranges, length);
  return [...covered, [length]]
    .map(([from], index): Range => [covered[index - 1]?.[1] ?? 0, from])
    .filter(([from, to]) => to > from);
}
