import { parseJson } from '@/lib/model/text';
import { httpError, networkError, ServerError } from './server-error';
import { idleTimer } from './timing';

export const REPLY_TIMEOUT_MS = 10_000;
/** The longest reply, and the longest single event, that we hold in memory. */
export const MAX_CHARACTERS = 48 * 2 ** 20;

/** Text that has arrived is read without a break, which would keep timers and other replies waiting. */
const YIELD_AFTER_MS = 20;

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** How every request to one server is made. */
export interface Client {
  fetch: Fetch;
  /** Cookies ignore ports, so only a backend that signs in by cookie may include them. */
  credentials: 'include' | 'omit';
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  text: string;
  /** Undefined if the text is not JSON. */
  json: unknown;
}

export function open(
  client: Client,
  url: string,
  init: { signal: AbortSignal; headers: Record<string, string>; method?: string; body?: string },
): Promise<Response> {
  const { fetch, credentials } = client;
  return fetch(url, {
    ...init,
    headers: { ...client.headers, ...init.headers },
    credentials,
    // Firefox holds back a second request to a cacheable URL, and Chromium polls slower.
    cache: 'no-store',
    // Following a redirect would take credentials to an address that the user did not add.
    redirect: 'manual',
  });
}

/** Hands over a body's text as it arrives. */
export async function readText(response: Response, onText: (text: string) => void): Promise<void> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  let busyMs = 0;
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const startedAt = Date.now();
    onText(decoder.decode(part.value, { stream: true }));
    busyMs += Date.now() - startedAt;
    if (busyMs < YIELD_AFTER_MS) continue;
    busyMs = 0;
    await new Promise((resolve) => setTimeout(resolve));
  }
}

function tooLong(): ServerError {
  return new ServerError(
    'server-error',
    `The server sent more than ${MAX_CHARACTERS / 2 ** 20} MB at once.`,
  );
}

/** Sends one request, with a JSON body or none. Resolves for any status; rejects with a `ServerError` otherwise. */
export async function exchange(
  client: Client,
  url: string,
  body?: string,
  method = body === undefined ? 'GET' : 'POST',
): Promise<HttpReply> {
  const { signal, release } = idleTimer(REPLY_TIMEOUT_MS, client.signal);
  const accept = 'application/json';
  try {
    const response = await open(
      client,
      url,
      body === undefined
        ? { signal, headers: { accept }, method }
        : { signal, headers: { accept, 'content-type': accept }, method, body },
    );
    let text = '';
    await readText(response, (more) => {
      text += more;
      if (text.length > MAX_CHARACTERS) throw tooLong();
    });
    return { status: response.status, headers: response.headers, text, json: parseJson(text) };
  } catch (error) {
    throw networkError(signal.reason ?? error, url);
  } finally {
    release();
  }
}

/** The JSON of a 200 reply. Anything else rejects with a `ServerError`. */
export async function getJson(client: Client, url: string): Promise<unknown> {
  const reply = await exchange(client, url);
  if (reply.status !== 200 || reply.json === undefined) throw httpError(reply);
  return reply.json;
}
