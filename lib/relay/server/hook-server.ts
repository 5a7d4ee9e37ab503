import type { Server, Socket } from 'node:net';
import { asRecord, asString } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import type { AgentWatcher } from '../agent';
import { messageOf } from '../core/refusal';
import { listenLocally } from '../platform/local-socket';
import { HOOK_SOCKET, type HookReply } from './hook-client';

const MAX_CONNECTIONS = 2_000;
const MAX_MESSAGE_LENGTH = 8 * 2 ** 20;
const MESSAGE_TIMEOUT_MS = 10_000;

export interface HookHandlers {
  watchers: ReadonlyMap<string, AgentWatcher>;
  onPing(): void;
}

function handle(line: string, socket: Socket, { watchers, onPing }: HookHandlers): void {
  const { agent, message, ping } = asRecord(parseJson(line));
  const watcher = watchers.get(asString(agent) ?? '');
  if (ping) {
    onPing();
    end(socket, {});
  } else if (watcher?.onHook) {
    const hangUp = new AbortController();
    const onEnd = (): void => hangUp.abort();
    socket.once('close', onEnd);
    watcher.onHook({
      message,
      signal: hangUp.signal,
      keepAlive: () => socket.write(' '),
      reply: (output) => end(socket.off('close', onEnd), { output }),
    });
  } else {
    throw new Error('This socket only takes the events of a hook.');
  }
}

function end(socket: Socket, reply: HookReply): void {
  if (socket.writable) socket.end(JSON.stringify(reply), () => socket.destroy());
}

/** Takes one line of JSON on each connection. A hook can report and ask here, and nothing else. */
export async function serveHooks(handlers: HookHandlers): Promise<Server> {
  const server = await listenLocally(HOOK_SOCKET, (socket) => {
    let line = '';
    const onData = (chunk: string): void => {
      line += chunk;
      const isTooLong = line.length > MAX_MESSAGE_LENGTH;
      if (!isTooLong && !chunk.includes('\n')) return;
      socket.off('data', onData).setTimeout(0);
      try {
        if (isTooLong) throw new Error('The message is over 8 MB.');
        handle(line, socket, handlers);
      } catch (error) {
        console.error(`Refused a hook: ${messageOf(error)}`);
        end(socket, { error: messageOf(error) });
      }
      line = '';
    };
    socket.setEncoding('utf8').on('data', onData);
    socket.setTimeout(MESSAGE_TIMEOUT_MS, () => socket.destroy());
    socket.on('error', () => socket.destroy());
  });
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}
