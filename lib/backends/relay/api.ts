import * as v from 'valibot';
import type { Access, Pairing } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import { asRecord, asString } from '@/lib/model/json';
import type { TurnRef, TurnWork } from '@/lib/model/turn-work';
import {
  browserIdOf,
  hashOf,
  proofOf,
  type RelayState,
  type RequestState,
  SUBPROTOCOL,
  TOKEN_PROTOCOL_PREFIX,
} from '@/lib/protocol/relay';
import { type Client, exchange, type Fetch, type HttpReply } from '@/lib/stream/http';
import { httpError, ServerError } from '@/lib/stream/server-error';

const StateSchema = v.object({
  sessions: v.array(v.object({ id: v.string() })),
  requests: v.array(v.object({ id: v.string(), sessionId: v.string() })),
  browsers: v.array(v.object({ id: v.string(), name: v.string(), pairedAt: v.number() })),
  problems: v.array(v.string()),
});

const WorkSchema = v.object({
  changes: v.array(v.object({ path: v.string() })),
  commands: v.array(v.object({ command: v.string() })),
  omitted: v.array(v.string()),
});

/** The relay listens on 127.0.0.1 alone. At `localhost`, someone else could be listening on ::1. */
function relayOrigin(address: string | URL): URL {
  const { protocol, hostname, port } = new URL(address);
  if (protocol !== 'http:' || !['127.0.0.1', 'localhost'].includes(hostname)) {
    throw new ServerError(
      'misconfigured',
      'The relay is reached only at http://127.0.0.1. For one on another machine, forward its port over SSH.',
    );
  }
  return new URL(`http://127.0.0.1:${port}`);
}

/** The JSON of a 200 reply. Anything else rejects, in the relay's own words if it has any. */
async function call(client: Client, url: URL, body?: object): Promise<unknown> {
  const reply: HttpReply = await exchange(client, url.href, body && JSON.stringify(body)).catch(
    (error: ServerError) => {
      if (error.cause !== 'unreachable') throw error;
      const message = `The relay is not running at ${url.host}. Answer in the terminal for now, and run “session-companion setup”.`;
      throw new ServerError('unreachable', message);
    },
  );
  if (reply.status === 200 && reply.json !== undefined) return reply.json;
  const error = httpError(reply);
  const message = reply.status === 401 ? asString(asRecord(reply.json).message) : undefined;
  throw message ? new ServerError(error.cause, message, error.status) : error;
}

function browserName(): string {
  const agent = globalThis.navigator?.userAgent ?? '';
  const names = Object.entries({ Firefox: 'Firefox', Edg: 'Edge', Chrome: 'Chrome' });
  return names.find(([token]) => agent.includes(`${token}/`))?.[1] ?? 'Browser';
}

export async function pair(link: URL, fetch: Fetch): Promise<Pairing> {
  const origin = relayOrigin(link);
  const body = { code: link.hash.slice(1), name: browserName() };
  const reply = await call({ fetch, credentials: 'omit' }, new URL('/v1/pair', origin), body);
  const secret = asString(asRecord(reply).token);
  if (!secret) throw new ServerError('wrong-server', `${origin.host} is not the relay.`);
  return { name: 'Terminals', url: origin.origin, secret };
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
        `The program at ${this.origin.host} is not the relay that this browser paired with, so the token was not sent. Run “session-companion status”.`,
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

  async presence(isLooking: boolean): Promise<void> {
    await call(await this.authorize(), this.url('presence'), { isLooking });
  }

  private async get(path: string): Promise<unknown> {
    return call({ ...(await this.authorize()), signal: this.signal }, this.url(path));
  }
}
