// A process starts for each hook, so this file and what it imports load no library.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { enterSocketFolder } from '../state/paths';

export type HookMessage = { agent: string; message: object } | { ping: true };

export interface HookReply {
  /** What the hook should print. */
  output?: object;
  error?: string;
}

/** Resolves once the system has taken the message. Rejects if no relay listens. */
export async function sendToRelay(message: HookMessage, signal?: AbortSignal): Promise<Socket> {
  const socket = connect({ path: enterSocketFolder(), signal }).on('error', () => {});
  await once(socket, 'connect');
  await new Promise((resolve) => socket.write(`${JSON.stringify(message)}\n`, resolve));
  return socket;
}

/** Rejects if the relay goes away before its reply is whole. */
export async function replyOf(socket: Socket): Promise<HookReply> {
  return JSON.parse(Buffer.concat(await socket.toArray()).toString());
}
