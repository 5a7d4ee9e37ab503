import type { Access } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import { asRecord } from '@/lib/model/json';
import { type Client, getJson } from '@/lib/stream/http';
import { problemOf, ServerError } from '@/lib/stream/server-error';
import { basicClient, hasStatus, notOpenCode } from '../http';
import { KILO_USER } from './kilo';

/** One server has two APIs, and neither lists or answers the other's requests. */
export type ApiVersion = 1 | 2;

/** Where requests are listed. Any other directory has none, and calls them all answered. */
export interface Folder {
  apiVersion: ApiVersion;
  directory: string;
}

export function sessionPath(sessionId: string, apiVersion: ApiVersion = 1): string {
  return `${apiVersion === 2 ? '/api' : ''}/session/${encodeSegment(sessionId)}`;
}

export function inDirectory(path: string, directory: string): string {
  const key = path.startsWith('/api/') ? 'location[directory]' : 'directory';
  return `${path}?${key}=${encodeURIComponent(directory.toWellFormed())}`;
}

/** For `catch`: these statuses mean that there is no such thing. An unknown route gives 200 and a page. */
export function absentOn(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, ...statuses)) throw error;
  };
}

/** The HTTP API of one process. */
export class Api {
  /** The user names to try, the one that last worked first. A refusal does not say which program it is. */
  #users: string[];

  constructor(
    private readonly access: Access & { signal?: AbortSignal },
    readonly url: string,
  ) {
    const user = String(access.connection.options.username).trim() || 'opencode';
    this.#users = user === 'opencode' && access.secret ? [user, KILO_USER] : [user];
  }

  get user(): string {
    return this.#users[0] ?? '';
  }

  get client(): Client {
    return basicClient(this.access, this.user, this.access.signal);
  }

  async get(path: string): Promise<unknown> {
    for (const user of this.#users) {
      const client = basicClient(this.access, user, this.access.signal);
      const json = await getJson(client, this.url + path).catch(absentOn(401));
      if (json === undefined) continue;
      this.#users = [...new Set([user, ...this.#users])];
      return json;
    }
    const cause = this.access.secret ? 'Wrong password.' : 'The server wants a password.';
    const cure =
      'Enter the OPENCODE_SERVER_PASSWORD or KILO_SERVER_PASSWORD that it was started with.';
    throw new ServerError('wrong-secret', `${cause} ${cure}`, 401);
  }

  /** False for a closed port, and for another program on any port but the address's own. */
  async isListening(): Promise<boolean> {
    try {
      if (asRecord(await this.get('/global/health')).healthy !== true) throw notOpenCode();
      return true;
    } catch (error) {
      const { cause } = problemOf(error);
      if (cause === 'unreachable') return false;
      if (cause === 'wrong-server' && this.url !== this.access.connection.url) return false;
      throw error;
    }
  }

  /** The first API sends lists bare, the second under `data`. */
  async list(path: string): Promise<unknown[]> {
    const json = await this.get(path);
    const list = Array.isArray(json) ? json : asRecord(json).data;
    if (!Array.isArray(list)) throw notOpenCode();
    return list;
  }
}
