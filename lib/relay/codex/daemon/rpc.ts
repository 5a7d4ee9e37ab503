import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import * as v from 'valibot';
import { WebSocket } from 'ws';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { version } from '@/package.json';
import { Refusal } from '../../core/refusal';
import { type Calls, RESULTS, type Result, type ServerRequest } from '../wire';

const TIMEOUT_MS = 8_000;
/** Codex's proxy notices that the daemon has gone only when it has something to write. */
const PING_MS = 2_000;

/**
 * The daemon takes a client's name as the origin of all its threads, the person's own too, and
 * sends it with each call of the model. It exempts this name, so only the title says who we are.
 */
const CLIENT = { name: 'codex_app_server_daemon', title: 'Session Companion', version };

/** The rollout tells the tokens, and each diff repeats all of the turn's earlier ones. */
const UNWANTED = ['thread/tokenUsage/updated', 'turn/diff/updated'];

/** A notification, or with an `id` a request. */
export interface Message {
  id?: ServerRequest['id'];
  method: string;
  params: JsonRecord;
}

/** There is no way to send an error, which Codex would take for a denial on everyone's behalf. */
export interface Rpc {
  /** Rejects with a `Refusal` if Codex answers with an error. */
  call<Method extends keyof Calls>(method: Method, params: Calls[Method]): Promise<Result<Method>>;
  reply(id: ServerRequest['id'], result: object): void;
}

/** JSON-RPC over a WebSocket on the daemon's socket. */
export class DaemonConnection implements Rpc {
  readonly closed: Promise<unknown>;
  private readonly socket: WebSocket;
  private readonly calls = new Map<unknown, (reply: JsonRecord) => void>();
  private lastId = 0;

  constructor(stream: Duplex, onMessage: (message: Message) => void) {
    this.socket = new WebSocket('ws://localhost/', {
      // Node's HTTP client takes any duplex stream, though its type names a socket.
      createConnection: () => stream as Socket,
      perMessageDeflate: false,
      // So that whoever awaits a reply has handled it before the next message.
      allowSynchronousEvents: false,
    });
    this.closed = new Promise((resolve) => this.socket.on('error', () => {}).on('close', resolve));
    this.socket.on('message', (data) => {
      const message = asRecord(parseJson(data.toString()));
      const method = asString(message.method);
      const id = typeof message.id === 'number' ? message.id : asString(message.id);
      if (method) onMessage({ id, method, params: asRecord(message.params) });
      else this.calls.get(id)?.(message);
    });
  }

  async initialize(): Promise<void> {
    await once(this.socket, 'open', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const pinging = setInterval(() => this.socket.ping(), PING_MS).unref();
    void this.closed.then(() => clearInterval(pinging));
    await this.call('initialize', {
      clientInfo: CLIENT,
      capabilities: {
        experimentalApi: true,
        requestAttestation: false,
        optOutNotificationMethods: UNWANTED,
      },
    });
    this.socket.send(JSON.stringify({ method: 'initialized' }));
  }

  async call<Method extends keyof Calls>(
    method: Method,
    params: Calls[Method],
  ): Promise<Result<Method>> {
    const id = `companion-${++this.lastId}`;
    const { result, error } = await new Promise<JsonRecord>((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error('Codex did not reply in time.')), TIMEOUT_MS);
      this.calls.set(id, (reply) => {
        clearTimeout(timer);
        resolve(reply);
      });
      this.socket.send(JSON.stringify({ id, method, params }));
    }).finally(() => this.calls.delete(id));
    if (error) throw new Refusal(`Codex refused: ${asRecord(error).message}`);
    return v.parse(RESULTS[method], result);
  }

  reply(id: ServerRequest['id'], result: object): void {
    this.socket.send(JSON.stringify({ id, result }));
  }

  close(): void {
    this.socket.terminate();
  }
}
