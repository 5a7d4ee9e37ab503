import * as v from 'valibot';
import type { Access } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import { asArray, asNumber, asRecord, asTime, type JsonRecord } from '@/lib/model/json';
import { type Client, exchange } from '@/lib/stream/http';
import type { StreamListener } from '@/lib/stream/reconnect';
import { httpError, ServerError } from '@/lib/stream/server-error';
import { subscribeSse } from '@/lib/stream/sse';
import type { Row } from './sessions/row';

export const SIGN_IN = 'TALOS signed this browser out. In TALOS, choose “Apri nel browser”.';
/** TALOS sends a heartbeat every 15 s. */
const IDLE_TIMEOUT_MS = 35_000;

const PAGE_SIZE = 50;

const EnvelopeSchema = v.object({
  ok: v.boolean(),
  data: v.optional(v.unknown()),
  meta: v.object({
    schema: v.pipe(v.string(), v.startsWith('talos.')),
    generatedAt: v.optional(v.unknown()),
  }),
});

const isRow = (item: unknown): item is Row => typeof asRecord(item).sessionId === 'string';

/** For a read of something that may be gone, or that this version of TALOS may lack. */
export function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof ServerError && error.status === 404)) throw error;
}

/** TALOS's GET routes. The browser attaches the sign-in cookie; we never see it. */
export class TalosApi {
  readonly origin: string;
  readonly #client: Client;

  constructor({ connection, fetch }: Access, signal?: AbortSignal) {
    this.origin = connection.url;
    this.#client = { fetch, credentials: 'include', signal };
  }

  url(path: string[]): string {
    return [this.origin, 'api/v1', ...path.map(encodeSegment)].join('/');
  }

  async read(path: string[], query = ''): Promise<JsonRecord> {
    return asRecord((await this.#get(this.url(path) + query)).data);
  }

  /** Every item of a paged list. None, if TALOS has no such list. */
  async readPages(path: string[]): Promise<JsonRecord[]> {
    const items: unknown[] = [];
    for (let offset = 0; ; ) {
      const page = await this.read(path, `?offset=${offset}&limit=${PAGE_SIZE}`).catch(
        ignoreNotFound,
      );
      items.push(...asArray(page?.items));
      const next = asNumber(page?.nextOffset) ?? 0;
      if (next <= offset) return items.map(asRecord);
      offset = next;
    }
  }

  /** `at` is the server's own time for the list. */
  async list(): Promise<{ rows: Row[]; at: number }> {
    const { data, meta } = await this.#get(this.url(['sessions']));
    const { items } = asRecord(data);
    if (!Array.isArray(items) || !items.every(isRow))
      throw new ServerError('wrong-server', 'TALOS sent a session list that cannot be read.');
    return { rows: items, at: asTime(meta.generatedAt) ?? Date.now() };
  }

  async row(sessionId: string): Promise<Row | undefined> {
    return (await this.list()).rows.find((row) => row.sessionId === sessionId);
  }

  /** A session's whole history. Unlike a stream, this changes nothing in TALOS. */
  async export(sessionId: string): Promise<unknown[]> {
    return asArray((await this.read(['sessions', sessionId, 'export'])).eventi);
  }

  /** Without a `cursor`, a reconnection resumes from the stream's own last id. */
  subscribe(path: string[], listener: StreamListener, cursor?: () => number): Promise<void> {
    return subscribeSse(this.#client, {
      ...listener,
      url: () => this.url([...path, 'events']),
      cursor: cursor && (() => (cursor() > 0 ? String(cursor()) : undefined)),
      idleTimeoutMs: IDLE_TIMEOUT_MS,
    });
  }

  async #get(url: string): Promise<v.InferOutput<typeof EnvelopeSchema>> {
    const reply = await exchange(this.#client, url);
    const { status, json } = reply;
    const isTalos = v.is(EnvelopeSchema, json);
    if (isTalos && json.ok) return json;
    if (isTalos && status === 401) throw new ServerError('signed-out', SIGN_IN, status);
    const error = httpError(reply);
    // TALOS has no password, so whatever asks for one is something else.
    if (!isTalos && (error.cause === 'wrong-secret' || status === 200 || status === 404)) {
      const message = `Something answers at this address (${status}), but it is not TALOS.`;
      throw new ServerError('wrong-server', message, status);
    }
    throw error;
  }
}
