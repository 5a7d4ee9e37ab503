// Connections between this user's own processes. Hooks import this file, so it loads no library.
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { STATE_FOLDER } from '../state/paths';
import { greetClient, greetServer } from './handshake';

const HANDSHAKE_TIMEOUT_MS = 10_000;

/**
 * Windows has named pipes in place of sockets in a private folder, and any user can take a pipe's
 * name. Each listener therefore makes up a name and a key, and both ends prove that they know the key.
 */
interface Pipe {
  version: 1;
  path: string;
  key: string;
}

function pipeFile(name: string): string {
  return join(STATE_FOLDER, `${name}-pipe.json`);
}

/** A socket's path holds only about 100 bytes, which a long home folder would use up. */
function relativeSocketPath(name: string): string {
  process.chdir(STATE_FOLDER);
  return `${name}.sock`;
}

async function open(path: string, signal?: AbortSignal): Promise<Socket> {
  const socket = connect({ path, signal }).on('error', () => {});
  await once(socket, 'connect');
  return socket;
}

/** Rejects unless a process of this user listens under `name`. */
export async function connectLocally(name: string, signal?: AbortSignal): Promise<Socket> {
  if (process.platform !== 'win32') return open(relativeSocketPath(name), signal);
  const { path, key }: Pipe = JSON.parse(readFileSync(pipeFile(name), 'utf8'));
  const socket = await open(path, signal);
  await greetServer(socket, key);
  return socket;
}

/** Takes the place of any earlier listener, so the caller must know that none runs. */
export async function listenLocally(
  name: string,
  onSocket: (socket: Socket) => void,
): Promise<Server> {
  if (process.platform !== 'win32') {
    const path = relativeSocketPath(name);
    rmSync(path, { force: true });
    const server = createServer(onSocket);
    await once(server.listen(path), 'listening');
    return server;
  }
  const pipe: Pipe = {
    version: 1,
    path: `\\\\.\\pipe\\session-companion-${randomUUID()}`,
    key: randomBytes(32).toString('hex'),
  };
  const server = createServer((socket) => {
    const drop = (): void => void socket.destroy();
    socket.on('error', drop).setTimeout(HANDSHAKE_TIMEOUT_MS, drop);
    greetClient(socket, pipe.key).then(() => onSocket(socket.setTimeout(0)), drop);
  });
  await once(server.listen(pipe.path), 'listening');
  writeFileSync(pipeFile(name), JSON.stringify(pipe));
  return server;
}
