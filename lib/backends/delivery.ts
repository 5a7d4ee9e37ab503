import type { Host } from '@/lib/model/backend';
import { type Client, exchange, type HttpReply } from '@/lib/stream/http';
import { httpError, networkError, type ServerError } from '@/lib/stream/server-error';
import { logPost } from './logged-post';

/** `unknown`: the server may have acted on it, so read before reporting. */
export type Delivery =
  | { fate: 'accepted' }
  | { fate: 'refused'; reply: HttpReply; error: ServerError }
  | { fate: 'unknown'; error: ServerError };

/** POSTs JSON from the background and logs both sides. Never rejects. */
export async function deliver(
  host: Host,
  client: Client,
  post: { sessionId: string; url: string; body: object },
): Promise<Delivery> {
  const body = JSON.stringify(post.body);
  const logReply = logPost(host, post.sessionId, post.url, body);
  try {
    const reply = await exchange(client, post.url, body);
    logReply(reply.status, reply.text);
    // A page with a 200 is a proxy's or a web app's catch-all, not an acknowledgement.
    const isPage = reply.headers.get('content-type')?.includes('html');
    if (reply.status >= 200 && reply.status < 300 && !isPage) return { fate: 'accepted' };
    const error = httpError(reply);
    return reply.status >= 500 ? { fate: 'unknown', error } : { fate: 'refused', reply, error };
  } catch (thrown) {
    const error = networkError(thrown, post.url);
    logReply('failed', error.message);
    return { fate: 'unknown', error };
  }
}
