import { type ReadonlySignal, signal } from '@preact/signals';

const TICK_MS = 1000;
let timer: ReturnType<typeof setInterval> | undefined;

/** The time, ticking for as long as something on the page shows it. */
export const now: ReadonlySignal<number> = signal(Date.now(), {
  watched(): void {
    // Not at once: a signal may not change while it is being read.
    queueMicrotask(() => {
      this.value = Date.now();
    });
    timer = setInterval(() => {
      this.value = Date.now();
    }, TICK_MS);
  },
  unwatched(): void {
    clearInterval(timer);
  },
});
