import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { furnishHome } from './home';
import { opencodeBinary } from './install';
import { startScriptedModel } from './scripted-model';

export interface RealOpenCode {
  url: string;
  password: string;
  /** A git repository on the branch `trunk`. It is not the server's working directory. */
  project: string;
  /** GETs, or POSTs a body, in the project. Throws unless the status is 2xx. */
  call<T>(path: string, body?: object): Promise<T>;
  /** Starts a session, and returns its id. */
  start(title: string, text: string): Promise<string>;
  /** The same in the second engine, whose sessions take no title. */
  startV2(text: string): Promise<string>;
  prompt(sessionId: string, text: string): Promise<void>;
  remove(sessionId: string): Promise<void>;
  /** Kills the server and starts it again on the same port, with the same data. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

/** Given port 0, OpenCode would first try 4096, where the developer's own may be expected. */
export async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

function serve(port: number, cwd: string, env: Record<string, string>): Promise<ChildProcess> {
  const args = ['serve', '--hostname', '127.0.0.1', '--port', String(port)];
  const child = spawn(opencodeBinary(), args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const kill = (): boolean => child.kill('SIGKILL');
  process.once('exit', kill);
  return new Promise((resolve, reject) => {
    let output = '';
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.on('data', (chunk) => {
        output += chunk;
        if (output.includes('listening on')) resolve(child);
      });
    }
    child.once('error', reject).once('exit', () => {
      process.off('exit', kill);
      reject(new Error(`OpenCode did not start:\n${output}`));
    });
  });
}

/** The real server with a scripted model: offline, on loopback, in a throwaway home. */
export async function startOpenCode(
  permission: object = { bash: 'ask', edit: 'ask' },
): Promise<RealOpenCode> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'opencode-')));
  const project = join(home, 'café shop');
  const model = await startScriptedModel();
  const password = `pässword-${randomUUID()}`;
  const env = { ...furnishHome(home, model.url, permission), OPENCODE_SERVER_PASSWORD: password };
  mkdirSync(project);
  const git = (...args: string[]): Buffer => execFileSync('git', args, { cwd: project, env });
  git('init', '--quiet', '--initial-branch=trunk');
  git('-c', 'user.name=Test', '-c', 'user.email=', 'commit', '--allow-empty', '--message=Start');

  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  let child = await serve(port, home, env);

  async function kill(): Promise<void> {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }

  async function call<T>(path: string, body?: object, method = body ? 'POST' : 'GET'): Promise<T> {
    const response = await fetch(url + path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        authorization: `Basic ${Buffer.from(`opencode:${password}`).toString('base64')}`,
        'content-type': 'application/json',
        'x-opencode-directory': encodeURIComponent(project),
      },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  function prompt(sessionId: string, text: string): Promise<void> {
    return call(`/session/${sessionId}/prompt_async`, { parts: [{ type: 'text', text }] });
  }

  return {
    url,
    password,
    project,
    call,
    prompt,
    remove: (sessionId) => call(`/session/${sessionId}`, undefined, 'DELETE'),
    async start(title, text): Promise<string> {
      const { id } = await call<{ id: string }>('/session', { title });
      await prompt(id, text);
      return id;
    },
    async startV2(text): Promise<string> {
      const { data } = await call<{ data: { id: string } }>('/api/session', {
        location: { directory: project },
        model: { providerID: 'local', id: 'scripted' },
      });
      await call(`/api/session/${data.id}/prompt`, { prompt: { text } });
      return data.id;
    },
    async restart(): Promise<void> {
      await kill();
      child = await serve(port, home, env);
    },
    async close(): Promise<void> {
      await kill();
      model.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
