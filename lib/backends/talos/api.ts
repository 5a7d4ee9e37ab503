import * as v from 'valibot';
import type { Access } from '@/lib/model/backend';
import { asRecord, asTime, type JsonRecord } from '@/lib/model/json';
import { type Client, exchange } from '@/lib/stream/http';
import { httpError, ServerError } from '@/lib/stream/server-error';
import type { Kind } from './events/event';

export const SIGN_IN = 'TALOS signed this browser out. In TALOS, choose “Apri nel browser”.';
/** TALOS sends a heartbeat every 15 s. */
export const IDLE_TIMEOUT_MS = 35_000;

const envelope = v.object({
  ok: v.boolean(),
  data: v.optional(v.unknown()),
  meta: v.object({
    schema: v.pipe(v.string(), v.startsWith('talos.')),
    generatedAt: v.optional(v.unknown()),
  }),
});

const sessionList = v.object({ items: v.array(v.looseObject({ sessionId: v.string() })) });

/** One session in the list. Older releases lack some flags, and a missing flag means no. */
export type Row = JsonRecord & { sessionId: string };

const FLAGS = [
  ['approval', 'inAttesaApprovazione'],
  ['question', 'inAttesaDomanda'],
  ['form', 'inAttesaRichiestaMcp'],
  ['plan', 'inAttesaPiano'],
] as const;

export function awaited(row: Row): Kind[] {
  return FLAGS.filter(([, flag]) => row[flag] === true).map(([kind]) => kind);
}

export function isRunning(row: Row): boolean {
  return row.conclusa !== true && row.interrotta !== true;
}

/** TALOS's GET routes. The browser attaches the sign-in cookie; we never see it. */
export class TalosApi {
  readonly client: Client;
  readonly #root: string;

  constructor({ connection, fetch }: Access, signal?: AbortSignal) {
    this.client = { fetch, credentials: 'include', signal };
    this.#root = `${connection.url}/api/v1`;
  }

  url(...path: string[]): string {
    return [this.#root, ...path.map(encodeURIComponent)].join('/');
  }

  async read(...path: string[]): Promise<JsonRecord> {
    return asRecord((await this.#get(path)).data);
  }

  /** `at` is the server's own time for the list. */
  async list(): Promise<{ rows: Row[]; at: number }> {
    const { data, meta } = await this.#get(['sessions']);
    if (!v.is(sessionList, data))
      throw new ServerError('wrong-server', 'TALOS sent a session list that cannot be read.');
    return { rows: data.items, at: asTime(meta.generatedAt) ?? Date.now() };
  }

  async #get(path: string[]): Promise<v.InferOutput<typeof envelope>> {
    const reply = await exchange(this.client, this.url(...path));
    const { status, json } = reply;
    const isTalos = v.is(envelope, json);
    if (isTalos && json.ok) return json;
    if (isTalos && status === 401) throw new ServerError('signed-out', SIGN_IN, status);
    const error = httpError(reply);
    // TALOS has no password, so whatever asks for one is something else.
    if (!isTalos && (error.cause === 'wrong-secret' || status === 200 || status === 404)) {
      throw new ServerError(
        'wrong-server',
        `Something answers at this address (${status}), but it is not TALOS.`,
        status,
      );
    }
    throw error;
  }
}
