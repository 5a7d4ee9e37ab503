// Another program's Unix socket. Windows has those too, but Node opens only named pipes there.
import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import { Duplex, PassThrough } from 'node:stream';
import { spawnProgram } from './programs';

const NEEDS_PROXY = process.platform === 'win32';

/** How soon to try a socket again. On Windows each try starts a program. */
export const SOCKET_RETRY_MS = NEEDS_PROXY ? 3_000 : 500;

/** The standard input and output of a program that copies bytes to and from a socket. */
export function connectThrough([program = '', ...args]: string[]): Duplex {
  const child = spawnProgram(program, args, { stdio: 'pipe' });
  const [readable, writable] = [new PassThrough(), new PassThrough()];
  const stream = Duplex.from({ readable, writable }).on('close', () => child.stdin?.end());
  let complaint = '';
  child.stdout?.pipe(readable, { end: false });
  child.stderr?.on('data', (data) => {
    complaint += data;
  });
  if (child.stdin) writable.pipe(child.stdin.on('error', () => {}));
  child.on('error', (error) => stream.destroy(error));
  child.on('close', () => {
    // The program's words depend on the system's language, but the number of the error does not.
    const code = /os error (111|10061)\b/.test(complaint) ? 'ECONNREFUSED' : 'ECONNRESET';
    stream.destroy(Object.assign(new Error(complaint.trim() || `${program} ended.`), { code }));
  });
  return stream;
}

/** `proxy` is the command that reaches the socket on Windows. */
export function connectUnixSocket(path: string, proxy: string[]): Duplex {
  // A link's own path may be too long for a socket.
  return NEEDS_PROXY ? connectThrough(proxy) : connect(realpathSync(path));
}
