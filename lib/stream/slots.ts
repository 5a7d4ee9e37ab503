/** A browser gives one origin six connections; two stay free for lists and answers. */
export const STREAMS_PER_ORIGIN = 4;

/** Runs at most a few streams, for whichever keys are wanted most. */
export class StreamSlots {
  readonly #held = new Map<string, AbortController>();

  constructor(
    private readonly start: (key: string, signal: AbortSignal) => void,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.assign([]));
  }

  has(key: string): boolean {
    return this.#held.has(key);
  }

  /** Takes keys in tiers, most wanted first. Within a tier, a key keeps the slot that it has. */
  assign(tiers: string[][]): void {
    const ranked = tiers.flatMap((tier) => [...tier.filter((key) => this.has(key)), ...tier]);
    const wanted = this.signal.aborted ? [] : [...new Set(ranked)].slice(0, STREAMS_PER_ORIGIN);
    for (const key of this.#held.keys()) if (!wanted.includes(key)) this.release(key);
    for (const key of wanted) {
      if (this.has(key)) continue;
      const controller = new AbortController();
      this.#held.set(key, controller);
      this.start(key, controller.signal);
    }
  }

  /** Closes a key's stream. The next assignment opens it afresh if it is still wanted. */
  release(key: string): void {
    this.#held.get(key)?.abort();
    this.#held.delete(key);
  }
}
