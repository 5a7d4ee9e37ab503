const SLICE_MS = 20;

/** Tells long work when to let the page paint. */
export class Slices {
  #until = performance.now() + SLICE_MS;

  get isSpent(): boolean {
    return performance.now() > this.#until;
  }

  async next(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.#until = performance.now() + SLICE_MS;
  }
}
