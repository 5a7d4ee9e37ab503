/** The server's end of one event stream. What is written in one turn leaves as one chunk. */
export class Outlet {
  readonly response: Response;
  /** Drops what is written but stays open, as a socket does after the machine has slept. */
  mute = false;
  open = true;
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  #pending: string[] = [];
  #isHeld = false;
  readonly #heartbeat: ReturnType<typeof setInterval>;

  constructor(heartbeat: string, everyMs: number) {
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        this.#controller = controller;
      },
      cancel: () => this.#release(),
    });
    const headers = { 'content-type': 'text/event-stream; charset=utf-8' };
    this.response = new Response(body, { headers });
    this.#heartbeat = setInterval(() => this.write(heartbeat), everyMs);
  }

  write(text: string): void {
    if (this.open && !this.mute && this.#pending.push(text) === 1 && !this.#isHeld)
      queueMicrotask(() => this.#flush());
  }

  /** Keeps back what is written, until the function that it returns sends it all at once. */
  hold(): () => void {
    this.#isHeld = true;
    return () => {
      this.#isHeld = false;
      this.#flush();
    };
  }

  close(): void {
    this.#flush();
    if (this.open) this.#controller.close();
    this.#release();
  }

  #flush(): void {
    const text = this.#pending.splice(0).join('');
    if (this.open && text) this.#controller.enqueue(Buffer.from(text));
  }

  #release(): void {
    this.open = false;
    clearInterval(this.#heartbeat);
  }
}
