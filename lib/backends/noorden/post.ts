import type { Host } from '@/lib/model/backend';
import { asRecord } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import { problemOf } from '@/lib/stream/server-error';
import { type Delivery, deliver } from '../delivery';
import { type Api, onRoute } from './api';
import { errorOf } from './event';
import type { Feed } from './feed';

export interface PostedEvent {
  type: string;
  idempotencyKey: string;
  [field: string]: unknown;
}

export interface Receipt {
  fate: Delivery['fate'];
  /** Whether the log could be read afterwards. */
  wasRead: boolean;
  /** What to tell the user if the log does not show the event. */
  failure: string;
}

export type Post = (feed: Feed, event: PostedEvent) => Promise<Receipt>;

export function textBlocks(text: string): { type: 'text'; text: string }[] {
  return [{ type: 'text', text }];
}

function failureOf(delivery: Delivery, url: string): string {
  if (delivery.fate === 'accepted') return '';
  const { message } = problemOf(onRoute('post', url, delivery.error));
  if (delivery.fate === 'unknown') return `${message} Sending it again is safe.`;
  const { status, json, text } = delivery.reply;
  if (![400, 409, 422].includes(status)) return message;
  const said = json === undefined ? oneLine(text) : errorOf(asRecord(json)).message;
  return `Noorden refused it (${status}): ${said}`;
}

/** Posts an event and then reads the log, because a repeated key is acknowledged like a new one. */
export function poster(host: Host, api: Api): Post {
  return async (feed, event) => {
    try {
      api.assertWelcome();
    } catch (error) {
      return { fate: 'refused', wasRead: false, failure: problemOf(error).message };
    }
    const url = api.url('post', feed.id);
    const body = api.config.wrapsEvents ? { events: [event] } : event;
    const delivery = await deliver(host, api.client, { sessionId: feed.id, url, body });
    const wasRead = await feed.catchUp().then(
      () => true,
      () => false,
    );
    return { fate: delivery.fate, wasRead, failure: failureOf(delivery, url) };
  };
}
