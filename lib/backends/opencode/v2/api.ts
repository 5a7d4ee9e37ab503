import type { Access } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import { asRecord } from '@/lib/model/json';
import { type Client, getJson } from '@/lib/stream/http';
import { ServerError } from '@/lib/stream/server-error';
import { claim, type Fields, fieldsOf } from '../fields';
import { base64Url, basicClient, hasStatus, notOpenCode } from '../http';
import { expiryOf } from './token';

const PAIR_AGAIN = 'Run “opencode pair”, and paste its link into Pairing link in the options.';

export function sessionPath(sessionId: string, ...rest: string[]): string {
  return `/api/session/${[sessionId, ...rest].map(encodeSegment).join('/')}`;
}

/** Without it, a route speaks for the service's own folder. */
export function inFolder(path: string, directory: string): string {
  return `${path}?location[directory]=${encodeSegment(directory)}`;
}

export function sessionPage(server: string, sessionId: string): string {
  return `${server}/server/${base64Url(server)}/session/${encodeSegment(sessionId)}`;
}

export function explainStopped(error: unknown, url: string): unknown {
  if (!(error instanceof ServerError) || error.cause !== 'unreachable') return error;
  const cure = 'Start it with “opencode service start”.';
  return new ServerError('unreachable', `OpenCode is not running at ${new URL(url).host}. ${cure}`);
}

/** For a read of something that may have been deleted. */
export function unlessMissing(error: unknown): undefined {
  if (!hasStatus(error, 404)) throw error;
}

export class Api {
  readonly client: Client;

  constructor(
    private readonly access: Access,
    signal?: AbortSignal,
  ) {
    this.client = basicClient(access, 'opencode', signal);
  }

  url(path: string): string {
    return this.access.connection.url + path;
  }

  /** Why the secret was refused, and the cure. The service gives one reply for all of these. */
  refusal(): string {
    const { secret } = this.access;
    const expiry = expiryOf(secret);
    if (!secret) return `OpenCode 2 wants to be paired. ${PAIR_AGAIN}`;
    if (!expiry) return 'Wrong password. “opencode service get password” prints the right one.';
    return expiry <= Date.now()
      ? `The pairing has expired. ${PAIR_AGAIN}`
      : `The pairing ended when OpenCode's password changed. ${PAIR_AGAIN}`;
  }

  /** Rewords an error, so that it names its cure. */
  explain(error: unknown): unknown {
    return hasStatus(error, 401)
      ? new ServerError('wrong-secret', this.refusal(), 401)
      : explainStopped(error, this.url(''));
  }

  get(path: string): Promise<unknown> {
    return getJson(this.client, this.url(path)).catch((error) => {
      throw this.explain(error);
    });
  }

  /** A reply's `data`, or the reply itself if it is a bare list. */
  async #data(path: string): Promise<unknown> {
    const json = await this.get(path);
    return Array.isArray(json) ? json : fieldsOf(json).data;
  }

  async record<Type>(path: string): Promise<Fields<Type>> {
    const data = await this.#data(path);
    if (data !== asRecord(data) || Array.isArray(data)) throw notOpenCode();
    return claim(data);
  }

  async list<Type>(path: string): Promise<Fields<Type>[]> {
    const data = await this.#data(path);
    if (!Array.isArray(data)) throw notOpenCode();
    return data.map(claim<Type>);
  }
}
