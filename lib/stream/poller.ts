import { retryAfterOf } from './server-error';
import { backoff } from './timing';

export interface Polling {
  /** One check. Never runs twice at once. */
  check(): Promise<void>;
  /** From the start of one check to the start of the next. */
  intervalMs(): number;
  /** While true, checks run only on request. */
  isDormant(): boolean;
  maxBackoffMs: number;
  onError(error: unknown): void;
  signal: AbortSignal;
}

export interface Poller {
  /** Checks now, unless a check is under way or the server asked us to wait. */
  refresh(): void;
  /** Has a check start after this call, for when a reply already on its way may be out of date. */
  recheck(): void;
}

/** Checks at once, then at intervals; less often while checks fail. */
export function poll(polling: Polling): Poller {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let running = false;
  let again = false;
  let failures = 0;
  let notBefore = 0;

  async function run(): Promise<void> {
    clearTimeout(timer);
    if (polling.signal.aborted) return;
    running = true;
    again = false;
    const startedAt = Date.now();
    let waitMs: number;
    try {
      await polling.check();
      failures = 0;
      waitMs = again ? 0 : startedAt + polling.intervalMs() - Date.now();
    } catch (error) {
      if (polling.signal.aborted) return;
      notBefore = Date.now() + retryAfterOf(error);
      waitMs = Math.max(backoff(++failures, polling.maxBackoffMs), retryAfterOf(error));
      polling.onError(error);
    }
    running = false;
    timer = setTimeout(() => {
      if (again || !polling.isDormant()) void run();
    }, waitMs);
  }

  function refresh(): void {
    if (!running && Date.now() >= notBefore) void run();
  }

  polling.signal.addEventListener('abort', () => clearTimeout(timer));
  // Deferred, so that a check may use the poller that this call returns.
  queueMicrotask(refresh);
  return {
    refresh,
    recheck(): void {
      again = true;
      refresh();
    },
  };
}
