const SLICE_MS = 20;

/** Tells long work when to let the page paint. */
export class TimeSlices {
  #until = performance.now() + SLICE_MS;

  get isSpent(): boolean {
    return performance.now() > this.#until;
  }

  /** Waits for a message, since a timer fires at most once a second in a hidden page. */
  async next(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    this.#until = performance.now() + SLICE_MS;
  }
}
