import * as v from 'valibot';
import type { Access } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import type { Cause } from '@/lib/model/connection';
import { asRecord } from '@/lib/model/json';
import type { TurnRef, TurnWork } from '@/lib/model/turn-work';
import {
  browserIdOf,
  COMMAND,
  type HistoryPage,
  type HistoryRange,
  hashOf,
  proofOf,
  type RelayState,
  type RequestState,
  SUBPROTOCOL,
  TOKEN_PROTOCOL_PREFIX,
} from '@/lib/protocol/relay';
import { type Client, exchange } from '@/lib/stream/http';
import { httpError, ServerError } from '@/lib/stream/server-error';

type Explanations = Partial<Record<Cause, string>>;

const StateSchema = v.object({
  sessions: v.array(v.object({ id: v.string() })),
  closed: v.optional(v.array(v.object({ id: v.string() }))),
  requests: v.array(v.object({ id: v.string(), sessionId: v.string() })),
  browsers: v.array(v.object({ id: v.string(), name: v.string(), pairedAt: v.number() })),
  problems: v.array(v.string()),
  about: v.optional(
    v.object({
      version: v.string(),
      agents: v.array(v.object({ name: v.string(), isSeen: v.boolean() })),
    }),
  ),
});

const WorkSchema = v.object({
  changes: v.array(v.object({ path: v.string() })),
  commands: v.array(v.object({ command: v.string() })),
  omitted: v.array(v.string()),
});

const HistorySchema = v.object({
  entries: v.array(v.object({ position: v.number() })),
  from: v.number(),
  to: v.number(),
});

/** The relay listens on 127.0.0.1 alone. At `localhost`, someone else could be listening on ::1. */
export function relayOrigin(address: string | URL): URL {
  const { protocol, hostname, port } = new URL(address);
  if (protocol !== 'http:' || !['127.0.0.1', 'localhost'].includes(hostname)) {
    throw new ServerError(
      'misconfigured',
      'The relay is reached only at http://127.0.0.1. For one on another machine, forward its port over SSH.',
    );
  }
  return new URL(`http://127.0.0.1:${port}`);
}

/**
 * The JSON of a 200 reply. Whatever holds the port may be another program, so a failure is worded
 * here, by `explanations` where it has one for the cause, and never by the server.
 */
export async function call(
  client: Client,
  url: URL,
  body?: object,
  explanations: Explanations = {
    unreachable: `The relay is not running at ${url.host}, or the tunnel to it is down. Answer in the terminal for now. “${COMMAND} start” starts it.`,
    'wrong-secret': `This browser is not paired with the relay. Run “${COMMAND} pair”, and paste its link.`,
  },
): Promise<unknown> {
  try {
    const reply = await exchange(client, url.href, body && JSON.stringify(body));
    if (reply.status === 200 && reply.json !== undefined) return reply.json;
    throw httpError(reply);
  } catch (error) {
    const { cause, status } = error as ServerError;
    const explanation = explanations[cause];
    throw explanation ? new ServerError(cause, explanation, status) : error;
  }
}

/** The relay's routes. The token leaves only right after the relay has proved that it is the one. */
export class RelayApi {
  readonly origin: URL;
  readonly browserId: string;
  private readonly client: Client;
  private readonly token: string;

  constructor(
    { connection, secret, fetch }: Access,
    private readonly signal?: AbortSignal,
  ) {
    this.origin = relayOrigin(connection.url);
    this.token = secret;
    this.browserId = browserIdOf(secret);
    this.client = { fetch, credentials: 'omit' };
  }

  url(path: string): URL {
    return new URL(`/v1/${path}`, this.origin);
  }

  /** A client for one request. Another program may take the port whenever the relay stops. */
  async authorize(): Promise<Client> {
    const nonce = crypto.randomUUID();
    const reply = await call(this.client, this.url('proof'), { browserId: this.browserId, nonce });
    const port = Number(this.origin.port || 80);
    if (asRecord(reply).proof !== proofOf(hashOf(this.token), nonce, port)) {
      throw new ServerError(
        'wrong-server',
        `The program at ${this.origin.host} is not the relay that this browser paired with, so the token was not sent. Run “${COMMAND} status”.`,
      );
    }
    return { ...this.client, headers: { authorization: `Bearer ${this.token}` } };
  }

  async socketProtocols(): Promise<string[]> {
    await this.authorize();
    return [SUBPROTOCOL, TOKEN_PROTOCOL_PREFIX + this.token];
  }

  async state(): Promise<RelayState> {
    const state = await this.get('state');
    v.assert(StateSchema, state);
    return state as RelayState;
  }

  async requestState(id: string): Promise<RequestState> {
    const state = await this.get(`requests/${encodeSegment(id)}`);
    v.assert(v.object({ isWaiting: v.boolean() }), state);
    return state;
  }

  async work({ sessionId, lastTurn = '' }: TurnRef): Promise<TurnWork> {
    const query = new URLSearchParams({ session: sessionId, turn: lastTurn });
    const work = await this.get(`work?${query}`).catch((error: ServerError) => {
      if (error.status !== 404) throw error;
      throw new ServerError('server-error', 'The agent has no record of this turn any more.');
    });
    v.assert(WorkSchema, work);
    return work as TurnWork;
  }

  /** Nothing if the relay does not know the session, or is too old to serve history. */
  async history(
    session: string,
    { after, before }: HistoryRange,
  ): Promise<HistoryPage | undefined> {
    const query = new URLSearchParams({ session, after: String(after) });
    if (before !== undefined) query.set('before', String(before));
    const page = await this.get(`history?${query}`).catch((error: ServerError) => {
      if (error.status !== 404) throw error;
    });
    v.assert(v.optional(HistorySchema), page);
    return page;
  }

  async presence(isLooking: boolean): Promise<void> {
    await call(await this.authorize(), this.url('presence'), { isLooking });
  }

  private async get(path: string): Promise<unknown> {
    return call({ ...(await this.authorize()), signal: this.signal }, this.url(path));
  }
}
