import type { Handler } from '@/e2e/servers/serve';
import type { PostFromTab } from '@/lib/engine/transport/post';
import { type Fetch, REPLY_TIMEOUT_MS } from '@/lib/stream/http';

export const wait = (ms: number) => ms > 0 && new Promise((resolve) => setTimeout(resolve, ms));

/** Reaches a simulator without a network. Wrap it in `laggy` for aborting to work. */
export function fetchFrom(server: Handler): Fetch {
  return async (url, { method, body, headers }) =>
    server.handle(new Request(url, { method, body, headers }));
}

/** Posts as a signed-in tab on the server's own origin would. */
export function tabOver(fetch: Fetch): PostFromTab {
  return async ({ url, body }) => {
    const headers = { origin: new URL(url).origin, 'content-type': 'application/json' };
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), REPLY_TIMEOUT_MS);
    try {
      const { signal } = deadline;
      const reply = await fetch(url, {
        method: 'POST',
        body,
        headers,
        credentials: 'include',
        signal,
      });
      return { result: 'replied', status: reply.status, text: await reply.text() };
    } catch {
      return { result: 'unknown', message: 'The connection to the server failed.' };
    } finally {
      clearTimeout(timer);
    }
  };
}

/**
 * Delays each request, each reply and each chunk of a stream by its own amount, so that replies
 * overtake one another and streams fall behind lists. Aborting works as it does in a browser.
 */
export function laggy(fetch: Fetch, lag: () => number = () => 0): Fetch {
  return (url, init) =>
    new Promise((resolve, reject) => {
      const { signal } = init;
      const send = async () => {
        await wait(lag());
        signal?.throwIfAborted();
        const response = await fetch(url, init);
        await wait(lag());
        const isStream = response.headers.get('content-type')?.startsWith('text/event-stream');
        return isStream && response.body
          ? new Response(delayChunks(response.body, lag, signal), response)
          : response;
      };
      signal?.addEventListener('abort', () => reject(signal.reason));
      send().then(resolve, reject);
    });
}

function delayChunks(body: ReadableStream, lag: () => number, signal?: AbortSignal | null) {
  const reader = body.getReader();
  return new ReadableStream({
    start(controller) {
      const hangUp = () => {
        reader.cancel().catch(() => {});
        controller.error(signal?.reason);
      };
      if (signal?.aborted) return hangUp();
      signal?.addEventListener('abort', hangUp);
      let delivered: Promise<unknown> = Promise.resolve();
      // Each chunk has its own delay, but none overtakes another.
      const inTurn = (deliver: () => void) => {
        delivered = Promise.all([delivered, wait(lag())]).then(() => signal?.aborted || deliver());
      };
      const pump = async () => {
        for (let part = await reader.read(); !part.done; part = await reader.read()) {
          const { value } = part;
          inTurn(() => controller.enqueue(value));
        }
      };
      pump().then(
        () => inTurn(() => controller.close()),
        (error) => inTurn(() => controller.error(error)),
      );
    },
  });
}
