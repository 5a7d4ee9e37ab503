import type { Access } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import { asRecord } from '@/lib/model/json';
import { type Client, getJson } from '@/lib/stream/http';
import { ServerError } from '@/lib/stream/server-error';
import { basicClient, hasStatus, notOpenCode } from '../http';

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
  readonly url: string;
  readonly client: Client;

  constructor(private readonly access: Access & { signal?: AbortSignal }) {
    const { url, options } = access.connection;
    this.url = url;
    this.client = basicClient(access, String(options.username).trim() || 'opencode', access.signal);
  }

  get(path: string): Promise<unknown> {
    return getJson(this.client, this.url + path).catch((error) => {
      throw this.explain(error);
    });
  }

  /** The first API sends lists bare, the second under `data`. */
  async list(path: string): Promise<unknown[]> {
    const json = await this.get(path);
    const list = Array.isArray(json) ? json : asRecord(json).data;
    if (!Array.isArray(list)) throw notOpenCode();
    return list;
  }

  /** Rewords a refusal, since only we know whether a password was sent. */
  explain<T>(error: T): T | ServerError {
    if (!hasStatus(error, 401)) return error;
    const message = this.access.secret
      ? 'Wrong password. Enter the OPENCODE_SERVER_PASSWORD that OpenCode was started with.'
      : 'OpenCode wants a password. Enter the OPENCODE_SERVER_PASSWORD that it was started with.';
    return new ServerError('wrong-secret', message, 401);
  }
}
