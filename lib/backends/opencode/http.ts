import type { Access } from '@/lib/engine/driver';
import type { Client } from '@/lib/stream/http';
import { ServerError } from '@/lib/stream/server-error';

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
