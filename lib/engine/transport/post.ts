import type { LoggedEvent } from '@/lib/model/logged-event';
import type { AgentRequest } from '@/lib/model/request';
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

/** Sends one driver's writes, and logs both sides of each. */
export class Poster {
  /** How many writes have been handed to the network. */
  count = 0;
  /** The sessions whose answer under way holds a secret, which must stay out of the log. */
  readonly #sendingSecret = new Set<string>();

  constructor(
    private readonly fromTab: PostFromTab,
    private readonly log: (sessionId: string, event: LoggedEvent) => void,
  ) {}

  /** Never rejects. */
  async post(post: Post): Promise<PostReply> {
    const isSecret = this.#sendingSecret.has(post.sessionId);
    const log = (origin: 'sent' | 'reply', name: string, data = ''): void =>
      this.log(post.sessionId, { origin, at: Date.now(), name, data: isSecret ? '' : data });
    const body = JSON.stringify(post.body);
    this.count++;
    log('sent', `${post.method ?? 'POST'} ${new URL(post.url).pathname}`, body);
    const reply = await send(post, body, this.fromTab);
    if (reply.result === 'replied') log('reply', String(reply.status), reply.text);
    else log('reply', 'failed', reply.message);
    return reply;
  }

  /** Runs the writes that answer a request. They are logged without their text if it asks for a secret. */
  async answering<Result>(request: AgentRequest, write: () => Promise<Result>): Promise<Result> {
    if (request.kind === 'question' && request.questions.some(({ secret }) => secret))
      this.#sendingSecret.add(request.sessionId);
    try {
      return await write();
    } finally {
      this.#sendingSecret.delete(request.sessionId);
    }
  }
}
