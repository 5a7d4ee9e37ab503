import { roughDuration } from '@/lib/model/text';
import type { Fetch } from '@/lib/stream/http';
import { httpError, ServerError } from '@/lib/stream/server-error';

const DEFAULT_PAUSE_MS = 5_000;

/** A rate limit is the account's, so one 429 holds back every request of the connection. */
export class RateLimit {
  constructor(
    /** Epoch milliseconds. */
    public notBefore = 0,
  ) {}

  guard(fetch: Fetch): Fetch {
    return async (url, init) => {
      const waitMs = this.notBefore - Date.now();
      if (waitMs > 0) {
        const message = `The server asked us to slow down (429). Try again in ${roughDuration(waitMs + 999)}.`;
        throw new ServerError('rate-limited', message, 429, waitMs);
      }
      const response = await fetch(url, init);
      if (response.status === 429)
        this.notBefore = Date.now() + (httpError(response).retryAfterMs || DEFAULT_PAUSE_MS);
      return response;
    };
  }
}
