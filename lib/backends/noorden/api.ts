import * as v from 'valibot';
import { deliveryOf } from '@/lib/engine/delivery';
import type { Access, DriverContext } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import type { Delivery } from '@/lib/model/delivery';
import { asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import { type Client, getJson } from '@/lib/stream/http';
import { ServerError } from '@/lib/stream/server-error';
import type { Config, Route } from './config';
import { errorOf, type NoordenEvent, readEvent } from './events/event';

const MAX_LIST_PAGES = 20;
const ListSchema = v.array(v.looseObject({ id: v.string() }));

export interface Listed {
  id: string;
  title?: string;
  status?: string;
  agentId?: string;
  parentId?: string;
  updatedAt?: number;
  /** Changes when the session does, if the list tells more than its status. */
  revision?: string;
  /** It has left the list while something waited in it. */
  isUnlisted?: boolean;
}

export interface PostedEvent {
  type: string;
  idempotencyKey: string;
  [field: string]: unknown;
}

export function textBlocks(text: string): { type: 'text'; text: string }[] {
  return [{ type: 'text', text }];
}

/** The query parameter that asks for the page after this one, and its value. */
function nextPageOf(reply: JsonRecord): [parameter: string, value: string] | undefined {
  const page = asString(reply.next_page ?? reply.nextPage);
  const cursor = asString(reply.nextCursor ?? reply.next_cursor);
  if ((reply.hasMore ?? reply.has_more) === false) return undefined;
  return page ? ['page', page] : cursor ? ['cursor', cursor] : undefined;
}

function listedOf(entry: JsonRecord & { id: string }): Listed {
  const updated = entry.updatedAt ?? entry.updated_at;
  return {
    id: entry.id,
    title: asString(entry.title),
    status: asString(entry.status),
    agentId: asString(entry.agentId ?? entry.agent_id ?? asRecord(entry.agent).id),
    parentId: asString(entry.parentSessionId ?? entry.parentId),
    updatedAt: asTime(updated),
    revision: JSON.stringify(entry.lastSeq ?? updated ?? undefined),
  };
}

function routeFailure(route: Route, url: string): string {
  return `The ${route} route failed (${route === 'post' ? 'POST' : 'GET'} ${new URL(url).pathname}).`;
}

/** Says which route failed, unless the fault is the whole server's. */
export function onRoute(route: Route, url: string, error: unknown): unknown {
  if (!(error instanceof ServerError)) return error;
  const { cause, status, retryAfterMs } = error;
  if (status === 401) return new ServerError(cause, 'Noorden refused the API key (401).', status);
  if (cause === 'unreachable' || cause === 'rate-limited') return error;
  return new ServerError(
    cause,
    `${routeFailure(route, url)} ${error.message}`,
    status,
    retryAfterMs,
  );
}

export class Api {
  readonly client: Client;
  /** How many requests the last listing took. */
  listPages = 1;
  /** The last listing has more pages, which could not be read. */
  isListCut = false;
  #fullPage = 0;

  constructor(
    access: Access,
    readonly config: Config,
    signal?: AbortSignal,
  ) {
    this.client = { fetch: access.fetch, credentials: 'omit', headers: config.headers, signal };
  }

  url(route: Route, sessionId = '', afterSeq = 0): string {
    return this.config.routes[route]
      .replaceAll('{id}', encodeSegment(sessionId))
      .replaceAll('{seq}', String(afterSeq));
  }

  async post(context: DriverContext, sessionId: string, event: PostedEvent): Promise<Delivery> {
    const url = this.url('post', sessionId);
    const body = this.config.wrapsEvents ? { events: [event] } : event;
    const reply = await context.post({ sessionId, url, body, via: this.client });
    if (reply.result === 'replied' && [400, 409, 422].includes(reply.status)) {
      const { status, json, text } = reply;
      const said = json === undefined ? oneLine(text) : errorOf(asRecord(json)).message;
      return deliveryOf(reply, `Noorden refused it (${status}): ${said}`);
    }
    const delivery = deliveryOf(reply);
    if (delivery.result === 'accepted' || reply.result !== 'replied') return delivery;
    return { ...delivery, message: `${routeFailure('post', url)} ${delivery.message}` };
  }

  async #page<T>(
    route: Route,
    url: string,
    read: (items: unknown[]) => T | undefined,
  ): Promise<[T, JsonRecord]> {
    try {
      const json = await getJson(this.client, url);
      const items = Array.isArray(json) ? json : asRecord(json).data;
      const page = Array.isArray(items) ? read(items) : undefined;
      if (page) return [page, asRecord(json)];
      const expected =
        route === 'list' ? 'sessions that each have an id' : 'events that each have a seq';
      throw new ServerError('wrong-server', `Its reply is not a list of ${expected}.`, 200);
    } catch (error) {
      throw onRoute(route, url, error);
    }
  }

  /** Undefined where there is no list, and the typed ids are all that we have. */
  async list(): Promise<Listed[] | undefined> {
    if (!this.config.routes.list) return undefined;
    const url = new URL(this.url('list'));
    const listed: Listed[] = [];
    try {
      for (let pages = 1; pages <= MAX_LIST_PAGES; pages++) {
        const [page, reply] = await this.#page('list', url.href, (items) =>
          v.is(ListSchema, items) ? items.map(listedOf) : undefined,
        );
        listed.push(...page);
        this.listPages = pages;
        const next = nextPageOf(reply);
        const hasNext = next !== undefined && next[1] !== url.searchParams.get(next[0]);
        this.isListCut = hasNext || (reply.hasMore ?? reply.has_more) === true;
        if (!hasNext) break;
        url.searchParams.set(...next);
      }
    } catch (error) {
      const isMissing = error instanceof ServerError && [404, 405].includes(error.status ?? 0);
      const { sessions, agents } = this.config;
      if (!isMissing || sessions.length === 0 || agents.length > 0) throw error;
      this.config.routes.list = '';
      return undefined;
    }
    return listed;
  }

  /** One page of a session's events after `afterSeq`, in order, and whether more may follow. */
  async history(
    sessionId: string,
    afterSeq: number,
  ): Promise<{ events: NoordenEvent[]; more: boolean }> {
    const [page, reply] = await this.#page(
      'history',
      this.url('history', sessionId, afterSeq),
      (items) => {
        const events = items.flatMap(
          (item) => readEvent({ data: JSON.stringify(item) }, item) ?? [],
        );
        return events.length === 0 || events.some(({ seq }) => seq !== undefined)
          ? events
          : undefined;
      },
    );
    const events = page
      .filter(({ seq = 0 }) => seq > afterSeq)
      .sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
    // Paging is unpublished. Unless the reply says, only a page shorter than another is the last.
    this.#fullPage = Math.max(this.#fullPage, page.length);
    const said = [reply.hasMore, reply.has_more, reply.next_page, reply.nextPage].find(
      (flag) => flag !== undefined,
    );
    const more = said === undefined ? page.length === this.#fullPage : Boolean(said);
    return { events, more: more && events.length > 0 };
  }
}
