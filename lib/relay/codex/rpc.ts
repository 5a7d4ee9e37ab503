import { once } from 'node:events';
import { connect } from 'node:net';
import { WebSocket } from 'ws';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { version } from '@/package.json';
import { Refusal } from '../core/refusal';

const TIMEOUT_MS = 8_000;

/** All that the relay ever asks of Codex. Its protocol could also run commands and write files. */
type Method =
  | 'initialize'
  | `thread/${'loaded/list' | 'read' | 'resume' | 'unsubscribe' | 'turns/list'}`
  | `turn/${'start' | 'steer' | 'interrupt'}`;

/** A notification, or with an `id` a request. */
export interface Message {
  id?: unknown;
  method: string;
  params: JsonRecord;
}

/** There is no way to send an error, which Codex would take for a denial on everyone's behalf. */
export interface Rpc {
  /** Rejects with a `Refusal` if Codex answers with an error. */
  call(method: Method, params: object): Promise<JsonRecord>;
  reply(id: unknown, result: object): void;
}

/** JSON-RPC over a WebSocket on the daemon's Unix socket. */
export class DaemonConnection implements Rpc {
  readonly closed: Promise<unknown>;
  private readonly socket: WebSocket;
  private readonly calls = new Map<unknown, (reply: JsonRecord) => void>();
  private lastId = 0;

  constructor(path: string, onMessage: (message: Message) => void) {
    this.socket = new WebSocket('ws://localhost/', {
      createConnection: () => connect(path),
      handshakeTimeout: TIMEOUT_MS,
      perMessageDeflate: false,
      // So that whoever awaits a reply has handled it before the next message.
      allowSynchronousEvents: false,
    });
    this.closed = new Promise((resolve) => this.socket.on('error', () => {}).on('close', resolve));
    this.socket.on('message', (data) => {
      const message = asRecord(parseJson(data.toString()));
      const method = asString(message.method);
      if (method) onMessage({ id: message.id, method, params: asRecord(message.params) });
      else this.calls.get(message.id)?.(message);
    });
  }

  async initialize(): Promise<void> {
    await once(this.socket, 'open');
    await this.call('initialize', {
      clientInfo: { name: 'session_companion', version },
      capabilities: { experimentalApi: true },
    });
    this.socket.send(JSON.stringify({ method: 'initialized' }));
  }

  call(method: Method, params: object): Promise<JsonRecord> {
    const id = `companion-${++this.lastId}`;
    return new Promise<JsonRecord>((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error('Codex did not reply in time.')), TIMEOUT_MS);
      this.calls.set(id, ({ result, error }) => {
        clearTimeout(timer);
        if (error) reject(new Refusal(`Codex refused: ${asRecord(error).message}`));
        else resolve(asRecord(result));
      });
      this.socket.send(JSON.stringify({ id, method, params }));
    }).finally(() => this.calls.delete(id));
  }

  reply(id: unknown, result: object): void {
    this.socket.send(JSON.stringify({ id, result }));
  }

  close(): void {
    this.socket.terminate();
  }
}
