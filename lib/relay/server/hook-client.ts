// A process starts for each hook, so this file and what it imports load no library.
import type { Socket } from 'node:net';
import { connectLocally } from '../platform/local-socket';

export const HOOK_SOCKET = 'hooks';

export type HookMessage = { agent: string; message: object } | { ping: true };

export interface HookReply {
  /** What the hook should print. */
  output?: object;
  error?: string;
}

/** Resolves once the system has taken the message. Rejects if no relay listens. */
export async function sendToRelay(message: HookMessage, signal?: AbortSignal): Promise<Socket> {
  const socket = await connectLocally(HOOK_SOCKET, signal);
  await new Promise((resolve) => socket.write(`${JSON.stringify(message)}\n`, resolve));
  return socket;
}

/** Rejects if the relay goes away before its reply is whole. */
export async function replyOf(socket: Socket): Promise<HookReply> {
  return JSON.parse(Buffer.concat(await socket.toArray()).toString());
}
