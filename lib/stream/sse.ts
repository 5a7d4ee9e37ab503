import { createParser } from 'eventsource-parser';
import type { Frame } from '@/lib/model/logged-event';
import { type Client, MAX_CHARACTERS, open, REPLY_TIMEOUT_MS, readText } from './http';
import { reconnect, type StreamListener } from './reconnect';
import { httpError, networkError, ServerError } from './server-error';
import { idleTimer } from './timing';

const MAX_SERVER_RETRY_MS = 60_000;

export interface SseSubscription extends Partial<Pick<StreamListener, 'onOpen' | 'onDrop'>> {
  /** Asked before each attempt, so that it can carry a cursor. */
  url(): string;
  /** The `Last-Event-ID` to resume from, if the caller keeps it. Else the stream's own is used. */
  cursor?(): string | undefined;
  /** Silence, heartbeats included, after which the stream is taken for dead. */
  idleTimeoutMs: number;
  signal: AbortSignal;
  /** `frame.id` is the frame's own id; `lastEventId` carries over from earlier frames. */
  onFrame(frame: Frame & { tooLong?: boolean }, lastEventId: string): void;
}

/** Reads a stream and keeps reconnecting. Resolves when the signal aborts or the server says 204. */
export function subscribeSse(client: Client, subscription: SseSubscription): Promise<void> {
  const { signal, idleTimeoutMs, onOpen = () => {}, onDrop = () => {} } = subscription;
  let lastEventId = '';
  let serverRetryMs = 0;

  /** Returns the function that takes one connection's text. */
  function startParser(): (text: string) => void {
    let isSkippingLine = false;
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
        isSkippingLine ||= type === 'max-buffer-size-exceeded';
      },
    });
    // Reconnecting would only download the same event again, so one that is too long is passed over.
    return (text) => {
      if (!isSkippingLine) return parser.feed(text);
      const lineEnd = text.search(/[\r\n]/);
      if (lineEnd < 0) return;
      isSkippingLine = false;
      subscription.onFrame({ data: '', tooLong: true }, lastEventId);
      parser.reset();
      parser.feed(text.slice(lineEnd));
    };
  }

  async function connect(opened: () => void): Promise<ServerError | undefined> {
    const url = subscription.url();
    const timer = idleTimer(REPLY_TIMEOUT_MS, signal);
    try {
      const cursor = subscription.cursor ? subscription.cursor() : lastEventId;
      const headers = {
        accept: 'text/event-stream',
        ...(cursor && { 'last-event-id': asBytes(cursor) }),
      };
      const response = await open(client, url, { signal: timer.signal, headers });
      if (response.status === 204) return undefined;
      if (response.status !== 200 || !isEventStream(response)) return httpError(response);
      timer.restart(idleTimeoutMs);
      opened();
      const feed = startParser();
      await readText(response, (text) => {
        // Only a finished line is a sign of life: an endless one must not hold the stream open.
        if (text.includes('\n') || text.includes('\r')) timer.restart(idleTimeoutMs);
        feed(text);
      });
      return new ServerError('unreachable', 'The server closed the event stream.');
    } catch (error) {
      return networkError(timer.signal.reason ?? error, url);
    } finally {
      timer.release();
    }
  }

  return reconnect({ signal, onOpen, onDrop }, connect, () => serverRetryMs);
}

function isEventStream(response: Response): boolean {
  return /^text\/event-stream\s*(;|$)/i.test(response.headers.get('content-type') ?? '');
}

/** A header holds bytes, one per character. */
function asBytes(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}
