import type { Cause, Problem } from '@/lib/model/connection';
import { oneLine } from '@/lib/model/text';

const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** A failed exchange with a server, worded for the user. */
export class ServerError extends Error {
  constructor(
    override readonly cause: Cause,
    message: string,
    readonly status?: number,
    /** How long the server asked us to stay away. */
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ServerError) return { cause: error.cause, message: error.message };
  return {
    cause: 'internal',
    message: `Session Companion hit an error of its own: ${oneLine(String(error), 200)}`,
  };
}

export function retryAfterOf(error: unknown): number {
  return error instanceof ServerError ? error.retryAfterMs : 0;
}

function retryAfter(headers: Headers): number {
  const value = headers.get('retry-after') ?? '';
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : 0;
}

/** The error for a reply that is not the one we asked for. */
export function httpError(reply: Pick<Response, 'status' | 'headers'>): ServerError {
  const { status } = reply;
  const fail = (cause: Cause, message: string): ServerError =>
    new ServerError(cause, message, status, retryAfter(reply.headers));
  // The browser reports a redirect that it did not follow as status 0.
  if (status === 0 || (status >= 300 && status < 400)) {
    return fail('wrong-server', 'The server redirects elsewhere. Enter the address it leads to.');
  }
  if (status === 401 || status === 403)
    return fail('wrong-secret', `The server refused access (${status}).`);
  if (status === 429) return fail('rate-limited', 'The server asked us to slow down (429).');
  if (status >= 500) return fail('server-error', `The server reported an error (${status}).`);
  return fail(
    'wrong-server',
    `The address answers (${status}), but not as this kind of server does.`,
  );
}

/** The error for a request that got no complete reply. */
export function networkError(error: unknown, url: string): ServerError {
  if (error instanceof ServerError) return error;
  const { host } = new URL(url);
  return error instanceof DOMException && error.name === 'TimeoutError'
    ? new ServerError('timeout', `${host} did not answer in time.`)
    : new ServerError(
        'unreachable',
        `Nothing is listening at ${host}. Start the server, or correct the address.`,
      );
}
