/** This many events in this time are a burst. No model writes at a tenth of that rate. */
const EVENTS = 2_000;
const WITHIN_MS = 100;

/** Notices a stream that delivers a backlog, behind which a request may be waiting to be read. */
export class BurstDetector {
  #events = 0;
  #countedAt = Date.now();
  #burstAt = Number.NEGATIVE_INFINITY;
  #reportedAt = Number.NEGATIVE_INFINITY;

  /** `onBurst` is called when one starts, and again at intervals while it lasts. */
  constructor(private readonly onBurst: () => void) {}

  get isBursting(): boolean {
    return Date.now() - this.#burstAt < WITHIN_MS;
  }

  count(): void {
    if (++this.#events < EVENTS) return;
    const now = Date.now();
    if (now - this.#countedAt < WITHIN_MS) this.#burstAt = now;
    this.#events = 0;
    this.#countedAt = now;
    if (this.#burstAt !== now || now - this.#reportedAt < WITHIN_MS) return;
    this.#reportedAt = now;
    this.onBurst();
  }
}
