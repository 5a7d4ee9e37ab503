import type { Problem } from '@/lib/model/connection';
import { problemOf } from '@/lib/stream/server-error';
import type { Snapshot } from './driver';
import type { Evidence } from './status-tracker';
import type { ReadQueue } from './transport/read-queue';
import type { Streams } from './transport/streams';

/** Checks take at most a fifth of the time of a slow server, up to the longest pause below. */
const SLOW_CHECK_FACTOR = 5;
/** Also the pace of checks while a whole-server stream is down. */
const MAX_PAUSE_MS = 3_000;
/** How long a fault of our own is shown, although later checks succeed. */
const FAULT_SHOWN_MS = 10_000;

/** How well the server is heard. Times are logical. */
export interface Hearing {
  /** When the last check that worked began. */
  checkedAt: number;
  /** Whether no event can have been missed since that time. */
  isUnbrokenSince(at: number): boolean;
}

/** How one driver's checks, streams and reads are doing. Its status and its pace follow from that. */
export class Health {
  /** The last check that worked, and the logical time of its start. */
  lastCheck?: Pick<Snapshot, 'nextCheckMs' | 'blindSpot'> & { at: number };
  checkFailure?: Evidence['failure'];
  isChecking = false;
  #fault?: { problem: Problem; until: number };
  #durations: number[] = [];

  constructor(
    private readonly streams: Streams,
    private readonly reads: ReadQueue,
  ) {}

  /** Our own fault, while it is recent. */
  get fault(): Problem | undefined {
    return this.#fault && this.#fault.until > Date.now() ? this.#fault.problem : undefined;
  }

  onChecked(check: NonNullable<Health['lastCheck']>, durationMs: number): void {
    this.lastCheck = check;
    this.checkFailure = undefined;
    this.isChecking = false;
    this.#durations = [...this.#durations.slice(-2), durationMs];
  }

  onCheckFailed(error: unknown): NonNullable<Evidence['failure']> {
    this.checkFailure = { problem: problemOf(error), count: (this.checkFailure?.count ?? 0) + 1 };
    this.isChecking = false;
    return this.checkFailure;
  }

  onFault(error: unknown): void {
    this.#fault = { problem: problemOf(error), until: Date.now() + FAULT_SHOWN_MS };
  }

  intervalMs(): number {
    // The quickest of the last few, so that one slow reply does not slow the checks after it.
    const paced = Math.min(MAX_PAUSE_MS, Math.min(...this.#durations) * SLOW_CHECK_FACTOR);
    const wanted = Math.max(this.lastCheck?.nextCheckMs ?? 0, paced);
    return this.streams.failure() || this.fault ? Math.min(wanted, MAX_PAUSE_MS) : wanted;
  }

  hearing(): Hearing | undefined {
    const isUnbrokenSince = (at: number): boolean => this.streams.coversServerSince(at);
    return this.lastCheck && { checkedAt: this.lastCheck.at, isUnbrokenSince };
  }

  evidence(): Evidence {
    const checkedAt = this.lastCheck?.at ?? 0;
    const awaitsCheck = this.streams.isRequired
      ? !this.streams.coversServerSince(checkedAt)
      : this.isChecking || !this.lastCheck;
    return {
      failure: this.checkFailure ?? this.#otherFailure(checkedAt),
      isPending: awaitsCheck || this.reads.hasBacklog(),
    };
  }

  #otherFailure(checkedAt: number): Evidence['failure'] {
    const lasting = this.fault ?? this.lastCheck?.blindSpot;
    if (lasting) return { problem: lasting, count: Number.POSITIVE_INFINITY };
    const drop = this.streams.failure();
    // A drop counts once a check since has shown that the stream is still wanted.
    const failure = drop && drop.at < checkedAt ? drop : this.reads.failure();
    return failure && { problem: problemOf(failure.error), count: failure.count };
  }
}
