import { createParser } from 'eventsource-parser';
import type { Frame } from '@/lib/model/logged-event';
import { type Client, MAX_CHARACTERS, open, REPLY_TIMEOUT_MS, readText, tooLong } from './http';
import { httpError, networkError, ServerError } from './server-error';
import { backoff, idleTimer, sleep } from './timing';

/** A connection that lasted this long was healthy, so its end is not one more failure. */
const STEADY_MS = 5_000;
const MAX_SERVER_RETRY_MS = 60_000;

export interface Subscription {
  /** Asked before each attempt, so that it can carry a cursor. */
  url(): string;
  /** The `Last-Event-ID` to resume from, if the caller keeps it. Else the stream's own is used. */
  cursor?(): string | undefined;
  /** Silence, heartbeats included, after which the stream is taken for dead. */
  idleTimeoutMs: number;
  signal: AbortSignal;
  onOpen?(): void;
  /** `frame.id` is the frame's own id; `lastEventId` carries over from earlier frames. */
  onFrame(frame: Frame, lastEventId: string): void;
  /** The stream ended or failed, and will be tried again. */
  onDrop?(error: ServerError): void;
}

/** Reads a stream and keeps reconnecting. Resolves when the signal aborts or the server says 204. */
export async function subscribeSse(client: Client, subscription: Subscription): Promise<void> {
  const { signal } = subscription;
  let lastEventId = '';
  let serverRetryMs = 0;
  let failures = 0;

  while (!signal.aborted) {
    const url = subscription.url();
    const dog = idleTimer(REPLY_TIMEOUT_MS, signal);
    let openedAt = Number.POSITIVE_INFINITY;
    let drop = new ServerError('unreachable', 'The server closed the event stream.');
    const parser = createParser({
      maxBufferSize: MAX_CHARACTERS,
      onId(id) {
        lastEventId = id;
      },
      onRetry(ms) {
        serverRetryMs = Math.min(ms, MAX_SERVER_RETRY_MS);
      },
      onEvent({ id, event, data }) {
        if (!signal.aborted) subscription.onFrame({ id, name: event, data }, lastEventId);
      },
      onError({ type }) {
        if (type === 'max-buffer-size-exceeded') throw tooLong();
      },
    });
    try {
      const cursor = subscription.cursor ? subscription.cursor() : lastEventId;
      const headers = {
        accept: 'text/event-stream',
        ...(cursor && { 'last-event-id': asBytes(cursor) }),
      };
      const response = await open(client, url, { signal: dog.signal, headers });
      if (response.status === 204) return;
      if (response.status !== 200 || !isEventStream(response)) throw httpError(response);
      openedAt = Date.now();
      dog.feed(subscription.idleTimeoutMs);
      subscription.onOpen?.();
      await readText(response, (text) => {
        // The parser drops a line that it cannot use as it comes, so an endless one must not count.
        if (text.includes('\n') || text.includes('\r')) dog.feed(subscription.idleTimeoutMs);
        parser.feed(text);
      });
    } catch (error) {
      drop = networkError(dog.signal.reason ?? error, url);
    } finally {
      dog.release();
    }
    if (signal.aborted) return;
    failures = Date.now() - openedAt >= STEADY_MS ? 0 : failures + 1;
    subscription.onDrop?.(drop);
    await sleep(Math.max(backoff(failures), serverRetryMs, drop.retryAfterMs), signal);
  }
}

function isEventStream(response: Response): boolean {
  return /^text\/event-stream\s*(;|$)/i.test(response.headers.get('content-type') ?? '');
}

/** A header holds bytes, one per character. */
function asBytes(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}
