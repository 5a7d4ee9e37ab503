import type { Access } from '@/lib/engine/driver';
import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { Client } from '@/lib/stream/http';
import { ServerError } from '@/lib/stream/server-error';

const PAGE_SIZE = 100;

/** Of the text's UTF-8 bytes. */
export function base64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (b) => String.fromCharCode(b)).join(''));
}

export function base64Url(text: string): string {
  return base64(text).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Sends no cookies: the web UI's would pass reads, and so hide a wrong password. */
export function basicClient(access: Access, user: string, signal?: AbortSignal): Client {
  const { secret, fetch } = access;
  const headers = secret ? { authorization: `Basic ${base64(`${user}:${secret}`)}` } : undefined;
  return { fetch, credentials: 'omit', headers, signal };
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ServerError && statuses.includes(error.status ?? 0);
}

export function notOpenCode(): ServerError {
  return new ServerError('wrong-server', 'The address answers, but not as OpenCode does.');
}

/** The items of a paged list under `/api`, read as they are needed. The last page has a cursor too. */
export async function* pagedItems(
  get: (path: string) => Promise<unknown>,
  path: string,
): AsyncGenerator<JsonRecord> {
  for (let query = ''; ; ) {
    const { data, cursor } = asRecord(await get(`${path}?limit=${PAGE_SIZE}${query}`));
    yield* asArray(data).map(asRecord);
    const next = asString(asRecord(cursor).next);
    if (!next || asArray(data).length < PAGE_SIZE) return;
    query = `&cursor=${encodeURIComponent(next)}`;
  }
}
