import type { LoggedEvent } from '@/lib/model/logged-event';
import { parseJson } from '@/lib/model/text';
import { exchange } from '@/lib/stream/http';
import { problemOf } from '@/lib/stream/server-error';
import type { Post, PostReply } from '../driver';

export interface TabPost {
  url: string;
  body: string;
}

/** `unknown`: it may have arrived, but can no longer go out. */
export type TabReply =
  | { result: 'replied'; status: number; text: string }
  | { result: 'not-sent' | 'unknown'; message: string };

/** Posts JSON from a tab on the URL's own origin, opened at `landingPath` if there is none. */
export type PostFromTab = (post: TabPost, landingPath: string) => Promise<TabReply>;

async function send(
  { url, via, method = 'POST' }: Post,
  body: string | undefined,
  fromTab: PostFromTab,
): Promise<PostReply> {
  try {
    const reply =
      'landingPath' in via
        ? await fromTab({ url, body: body ?? '' }, via.landingPath)
        : // Without the driver's signal: an edit of the settings must not cut off an answer.
          {
            result: 'replied' as const,
            ...(await exchange({ ...via, signal: undefined }, url, body, method)),
          };
    if (reply.result !== 'replied') return reply;
    return {
      result: 'replied',
      status: reply.status,
      text: reply.text,
      json: parseJson(reply.text),
    };
  } catch (error) {
    const { cause, message } = problemOf(error);
    // A rate limit is thrown before the request leaves; any other failure may have come after.
    if (cause === 'rate-limited') return { result: 'not-sent', message };
    const isNetwork = cause === 'unreachable';
    return {
      result: 'unknown',
      message: isNetwork ? 'The connection to the server failed.' : message,
    };
  }
}

/** Sends a write, and logs both sides of it. Never rejects. */
export async function sendPost(
  post: Post,
  fromTab: PostFromTab,
  log: (event: LoggedEvent) => void,
): Promise<PostReply> {
  const body = JSON.stringify(post.body);
  const name = `${post.method ?? 'POST'} ${new URL(post.url).pathname}`;
  log({ origin: 'sent', at: Date.now(), name, data: body ?? '' });
  const reply = await send(post, body, fromTab);
  const [status, data] =
    reply.result === 'replied' ? [reply.status, reply.text] : ['failed', reply.message];
  log({ origin: 'reply', at: Date.now(), name: String(status), data });
  return reply;
}
