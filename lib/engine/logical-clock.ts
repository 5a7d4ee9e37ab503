/** Orders events against the reads that race with them. The wall clock is too coarse for that. */
export class LogicalClock {
  #now = 0;
  readonly #reads = new Set<number>();

  tick(): number {
    return ++this.#now;
  }

  /** Runs a read, and gives it the time at which it began. */
  async during<Result>(read: (startedAt: number) => Promise<Result>): Promise<Result> {
    const startedAt = this.tick();
    this.#reads.add(startedAt);
    try {
      return await read(startedAt);
    } finally {
      this.#reads.delete(startedAt);
    }
  }

  /** When the oldest read that is still under way began. */
  oldestRead(): number {
    const [oldest = Number.POSITIVE_INFINITY] = this.#reads;
    return oldest;
  }
}
