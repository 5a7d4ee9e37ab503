import * as v from 'valibot';
import type { Access, Fetch } from '@/lib/model/backend';
import { asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';
import { roughDuration } from '@/lib/model/text';
import { type Client, getJson } from '@/lib/stream/http';
import { httpError, ServerError } from '@/lib/stream/server-error';
import type { Config, Route } from './config';
import { type NoordenEvent, readEvent } from './event';

const MAX_LIST_PAGES = 20;
const DEFAULT_PAUSE_MS = 5_000;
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

/** Says which route failed, unless the fault is the whole server's. */
export function onRoute(route: Route, url: string, error: unknown): unknown {
  if (!(error instanceof ServerError)) return error;
  const { cause, status, retryAfterMs } = error;
  if (status === 401) return new ServerError(cause, 'Noorden refused the API key (401).', status);
  if (cause === 'unreachable' || cause === 'rate-limited') return error;
  const where = `${route === 'post' ? 'POST' : 'GET'} ${new URL(url).pathname}`;
  const message = `The ${route} route failed (${where}). ${error.message}`;
  return new ServerError(cause, message, status, retryAfterMs);
}

export class Api {
  readonly client: Client;
  /** How many requests the last listing took. */
  listPages = 1;
  #notBefore = 0;
  #fullPage = 0;

  constructor(
    access: Access,
    readonly config: Config,
    signal?: AbortSignal,
  ) {
    // A rate limit is the account's, so one 429 holds back every route.
    const fetch: Fetch = async (url, init) => {
      this.assertWelcome();
      const response = await access.fetch.call(undefined, url, init);
      if (response.status === 429) {
        this.#notBefore = Date.now() + (httpError(response).retryAfterMs || DEFAULT_PAUSE_MS);
      }
      return response;
    };
    this.client = { fetch, credentials: 'omit', headers: config.headers, signal };
  }

  assertWelcome(): void {
    const waitMs = this.#notBefore - Date.now();
    if (waitMs <= 0) return;
    const message = `Noorden asked us to slow down (429). Try again in ${roughDuration(waitMs + 999)}.`;
    throw new ServerError('rate-limited', message, 429, waitMs);
  }

  url(route: Route, sessionId = '', afterSeq = 0): string {
    return this.config.routes[route]
      .replaceAll('{id}', encodeURIComponent(sessionId.toWellFormed()))
      .replaceAll('{seq}', String(afterSeq));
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
        const next = asString(reply.next_page ?? reply.nextPage);
        if (!next || next === url.searchParams.get('page')) break;
        url.searchParams.set('page', next);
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
