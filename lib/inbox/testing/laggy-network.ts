import type { Fetch } from '@/lib/model/backend';

const wait = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Delays each request, each reply and each chunk of a stream by its own amount, so that replies
 * overtake one another and streams fall behind lists. Aborting works as it does in a browser.
 */
export function laggy(fetch: Fetch, lag: () => number): Fetch {
  return async (url, init) => {
    const { signal } = init;
    await wait(lag());
    signal?.throwIfAborted();
    const response = await fetch(url, init);
    const reader = response.body?.getReader();
    const hangUp = () => void reader?.cancel().catch(() => {});
    signal?.addEventListener('abort', hangUp);
    await wait(lag());
    if (signal?.aborted) hangUp();
    signal?.throwIfAborted();
    if (!reader) return response;

    const body = new ReadableStream({
      async start(controller) {
        signal?.addEventListener('abort', () => controller.error(signal.reason));
        let delivered: Promise<unknown> = Promise.resolve();
        // Each chunk has its own delay, but none overtakes another.
        const inTurn = (deliver: () => void) => {
          delivered = Promise.all([delivered, wait(lag())]).then(
            () => signal?.aborted || deliver(),
          );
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
    return new Response(body, response);
  };
}
