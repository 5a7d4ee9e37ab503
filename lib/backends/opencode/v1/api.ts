import type { Access } from '@/lib/model/backend';
import { type Client, getJson } from '@/lib/stream/http';
import { ServerError } from '@/lib/stream/server-error';

/** One server runs two engines, and neither lists or answers the other's requests. */
export type Engine = 'v1' | 'v2';

function base64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (b) => String.fromCharCode(b)).join(''));
}

export function sessionPath(engine: Engine, sessionId: string): string {
  return `${engine === 'v2' ? '/api' : ''}/session/${encodeURIComponent(sessionId)}`;
}

/** Requests belong to one exact directory: any other has none, and calls them all answered. */
export function inDirectory(path: string, directory: string): string {
  const key = path.startsWith('/api/') ? 'location[directory]' : 'directory';
  return `${path}?${key}=${encodeURIComponent(directory)}`;
}

export function sessionPage(server: string, directory: string, sessionId: string): string {
  const folder = base64(directory).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `${server}/${folder}${sessionPath('v1', sessionId)}`;
}

export function notOpenCode(): ServerError {
  return new ServerError('wrong-server', 'The address answers, but not as OpenCode does.');
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ServerError && statuses.includes(error.status ?? 0);
}

export class Api {
  readonly client: Client;

  constructor(
    private readonly access: Access,
    signal?: AbortSignal,
  ) {
    const { connection, secret, fetch } = access;
    const user = String(connection.options.username).trim() || 'opencode';
    const headers = secret ? { authorization: `Basic ${base64(`${user}:${secret}`)}` } : undefined;
    this.client = { fetch, credentials: 'omit', headers, signal };
  }

  url(path: string): string {
    return this.access.connection.url + path;
  }

  get(path: string): Promise<unknown> {
    return getJson(this.client, this.url(path));
  }

  /** The first engine sends lists bare, the second under `data`. */
  async list(path: string): Promise<unknown[]> {
    const json = await this.get(path);
    const list = Array.isArray(json) ? json : (json as { data?: unknown } | null)?.data;
    if (!Array.isArray(list)) throw notOpenCode();
    return list;
  }

  /** Rewords a refusal, since only we know whether a password was sent. */
  explain(error: unknown): unknown {
    if (!hasStatus(error, 401)) return error;
    const message = this.access.secret
      ? 'Wrong password. Enter the OPENCODE_SERVER_PASSWORD that OpenCode was started with.'
      : 'OpenCode wants a password. Enter the OPENCODE_SERVER_PASSWORD that it was started with.';
    return new ServerError('wrong-secret', message, 401);
  }
}
