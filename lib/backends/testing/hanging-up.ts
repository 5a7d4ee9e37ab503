import type { Fetch } from '@/lib/model/backend';

/** Makes an in-process server's bodies end when the request is aborted, as a network's do. */
export function hangingUp(fetch: Fetch): Fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    const signal = init.signal ?? undefined;
    return new Response(response.body?.pipeThrough(new TransformStream(), { signal }), response);
  };
}
