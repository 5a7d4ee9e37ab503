import type { Frame } from '@/lib/model/logged-event';
import type { ServerError } from './server-error';
import { backoff, sleep } from './timing';

/** A connection that lasted this long was healthy, so its end is not one more failure. */
const HEALTHY_AFTER_MS = 5_000;

export interface StreamListener {
  signal: AbortSignal;
  /** The `seq` of the last event that this stream need not send again, or 0. */
  afterSeq(): number;
  onOpen(): void;
  /** Must not throw. With `tooLong`, the frame was passed over and has no data. */
  onFrame(frame: Frame & { tooLong?: boolean }): void;
  /** The stream ended or failed, and will be tried again. */
  onDrop(error: ServerError): void;
}

/**
 * Connects again and again, with growing pauses. `connect` calls `onOpen` once it is connected, and
 * resolves to why the connection ended, or to nothing if the server wants no more.
 */
export async function reconnect(
  listener: Pick<StreamListener, 'signal' | 'onOpen' | 'onDrop'>,
  connect: (onOpen: () => void) => Promise<ServerError | undefined>,
  minPauseMs: () => number = () => 0,
): Promise<void> {
  const { signal } = listener;
  for (let failures = 0; !signal.aborted; ) {
    let openedAt = Number.POSITIVE_INFINITY;
    const error = await connect(() => {
      openedAt = Date.now();
      listener.onOpen();
    });
    if (!error || signal.aborted) return;
    failures = Date.now() - openedAt >= HEALTHY_AFTER_MS ? 0 : failures + 1;
    listener.onDrop(error);
    await sleep(Math.max(backoff(failures), minPauseMs(), error.retryAfterMs), signal);
  }
}
