/** Doubles from half a second up to `maxMs`, less up to half, so that clients do not march in step. */
export function backoff(failures: number, maxMs = 30_000): number {
  return Math.min(maxMs, 250 * 2 ** failures) * (1 - Math.random() / 2);
}

/** Resolves after `ms`, or as soon as the signal aborts. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal.addEventListener('abort', wake);
  });
}

export interface IdleTimer {
  /** Aborts with a `TimeoutError` when the time is up, and when the parent aborts. */
  signal: AbortSignal;
  restart(ms: number): void;
  /** Also aborts, which frees the socket of a body that was not read to its end. */
  release(): void;
}

export function idleTimer(ms: number, parent?: AbortSignal): IdleTimer {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let dueAt = Number.POSITIVE_INFINITY;
  const wait = (): void => {
    const left = dueAt - performance.now();
    clearTimeout(timer);
    if (left > 0) timer = setTimeout(wait, left);
    else controller.abort(new DOMException('Silent', 'TimeoutError'));
  };
  // A stream restarts it for every chunk, so a later deadline leaves the running timer alone.
  const restart = (next: number): void => {
    const before = dueAt;
    dueAt = performance.now() + next;
    if (dueAt < before) wait();
  };
  const release = (): void => {
    clearTimeout(timer);
    parent?.removeEventListener('abort', release);
    controller.abort();
  };
  restart(ms);
  if (parent?.aborted) release();
  else parent?.addEventListener('abort', release);
  return { signal: controller.signal, restart, release };
}
