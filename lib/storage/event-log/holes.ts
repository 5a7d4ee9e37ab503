/** Sequence numbers above `after`, up to `upTo`, that passed while the log was off, cleared or full. */
export interface Hole {
  after: number;
  upTo: number;
  /** The place among all events of whatever fills it. */
  order: number;
}

export interface Coverage {
  lastSeq: number;
  /** In ascending order. */
  holes: Hole[];
}

/** A server whose sequence skips by design must not grow the record without end. */
const MAX_HOLES = 20;

/** The `seq` from which history must be read for the log to hold all of it. */
export function wholeUpTo({ holes, lastSeq }: Coverage): number {
  return holes[0]?.after ?? lastSeq;
}

/**
 * Notes an event that stands for the numbers above `after`, up to `seq`: a replay may join several
 * into one. Returns the order to store it under, or nothing if the log holds it already.
 */
export function cover(
  coverage: Coverage,
  after: number,
  seq: number,
  order: number,
): number | undefined {
  const { holes, lastSeq } = coverage;
  if (seq > lastSeq) {
    if (after > lastSeq && holes.length < MAX_HOLES)
      holes.push({ after: lastSeq, upTo: after, order: order - 0.5 });
    coverage.lastSeq = seq;
    return order;
  }
  if (holes.length === 0) return undefined;
  coverage.holes = holes
    .flatMap((hole) => [
      { ...hole, upTo: Math.min(hole.upTo, after) },
      { ...hole, after: Math.max(hole.after, seq) },
    ])
    .filter((hole) => hole.after < hole.upTo);
  return holes.find((hole) => hole.after < seq && seq <= hole.upTo)?.order;
}
