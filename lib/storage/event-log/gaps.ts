import type { GapCause } from '@/lib/model/logged-event';

/** Sequence numbers above `after`, up to `upTo`, that the log lacks. A replay can still fill them. */
export interface SequenceGap {
  after: number;
  upTo: number;
  /** The place among all events of whatever fills it. */
  order: number;
  /** Absent if the log missed nothing: a server may skip numbers by design. */
  cause?: GapCause;
}

export interface Coverage {
  lastSeq: number;
  /** In ascending order. */
  holes: SequenceGap[];
}

/** A server whose sequence skips by design must not grow the record without end. */
const MAX_UNEXPLAINED_GAPS = 20;

/** The `seq` from which history must be read for the log to hold all of it. */
export function wholeUpTo({ holes, lastSeq }: Coverage): number {
  return holes[0]?.after ?? lastSeq;
}

/**
 * Notes an event that stands for the numbers above `after`, up to `upTo`: a replay may join several
 * into one. Returns the order to store it under, or nothing if the log holds it already.
 */
export function cover(
  coverage: Coverage,
  { after, upTo, order, cause }: SequenceGap,
): number | undefined {
  const { holes, lastSeq } = coverage;
  if (upTo > lastSeq) {
    if (after > lastSeq && (cause || holes.length < MAX_UNEXPLAINED_GAPS))
      holes.push({ after: lastSeq, upTo: after, order: order - 0.5, cause });
    coverage.lastSeq = upTo;
    return order;
  }
  if (holes.length === 0) return undefined;
  coverage.holes = holes
    .flatMap((gap) => [
      { ...gap, upTo: Math.min(gap.upTo, after) },
      { ...gap, after: Math.max(gap.after, upTo) },
    ])
    .filter((gap) => gap.after < gap.upTo);
  return holes.find((gap) => gap.after < upTo && upTo <= gap.upTo)?.order;
}
