import type { Delivery } from '@/lib/model/delivery';
import { httpError } from '@/lib/stream/server-error';
import type { PostReply } from './driver';

/** The usual reading of a reply. `serverMessage` is the server's own explanation of an error. */
export function deliveryOf(reply: PostReply, serverMessage?: string): Delivery {
  if (reply.result !== 'replied') return reply;
  const { status, text, json } = reply;
  // A page with a 200 is a proxy's or a web app's catch-all, not an acknowledgement.
  const isPage = json === undefined && text.trimStart().startsWith('<');
  if (status >= 200 && status < 300 && !isPage) return { result: 'accepted' };
  const message = serverMessage ?? httpError({ status, headers: new Headers() }).message;
  // A server or a proxy can fail after the work is done.
  return { result: status >= 500 ? 'unknown' : 'refused', message };
}
