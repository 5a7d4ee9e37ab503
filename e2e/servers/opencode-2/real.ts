import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from '../opencode/real';
import { startScriptedModel } from '../opencode/scripted-model';
import { modulesOf, PROGRAMS } from '../programs';
import { createHome, type HomeOptions } from './home';

const START_TIMEOUT_MS = 90_000;

export interface RealOpenCode2 {
  url: string;
  password: string;
  home: string;
  /** Makes a git repository on the branch `trunk`, and returns its path. */
  addProject(name: string): string;
  /** GETs, or POSTs a body, and returns the reply's `data`. Throws unless the status is 2xx. */
  call<T>(path: string, body?: object, method?: string): Promise<T>;
  /** Starts a session, and returns its id. `session` is more of the body that creates it. */
  start(project: string, title: string, text: string, session?: object): Promise<string>;
  isRunning(sessionId: string): Promise<boolean>;
  /** A session's messages, as JSON text. */
  transcript(sessionId: string): Promise<string>;
  /** The link that `opencode pair` prints. */
  pairingLink(): Promise<string>;
  stopService(): Promise<void>;
  /** On the same port, with the same data. */
  startService(): Promise<void>;
  close(): Promise<void>;
}

function binary(): string {
  return join(modulesOf('opencode-2'), PROGRAMS['opencode-2'].name, 'bin/opencode');
}

/** Resolves, once the service is ready, to the function that ends it and its children. */
async function runService(
  env: Record<string, string>,
  isReady: () => Promise<boolean>,
): Promise<() => Promise<void>> {
  const child = spawn(binary(), ['serve', '--service'], {
    cwd: env.HOME,
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  const isAlive = (): boolean => child.exitCode === null && child.signalCode === null;
  const kill = (): void => void (isAlive() && child.pid && process.kill(-child.pid, 'SIGKILL'));
  process.once('exit', kill);
  async function stop(): Promise<void> {
    process.off('exit', kill);
    kill();
    await exited;
  }
  for (const deadline = Date.now() + START_TIMEOUT_MS; !(await isReady()); await sleep(100)) {
    if (isAlive() && Date.now() < deadline) continue;
    await stop();
    throw new Error('OpenCode 2 did not start.');
  }
  return stop;
}

/** The real service with a scripted model: offline, on a free loopback port, in a throwaway home. */
export async function startOpenCode2(
  options: Partial<Pick<HomeOptions, 'asks' | 'config'>> = {},
): Promise<RealOpenCode2> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'opencode-2-')));
  const model = await startScriptedModel();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const password = randomUUID();
  const asks = ['shell', 'edit'];
  const env = createHome(home, { port, password, modelUrl: model.url, asks, ...options });

  async function call<T>(path: string, body?: object, method = body ? 'POST' : 'GET'): Promise<T> {
    const response = await fetch(url + path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        authorization: `Basic ${btoa(`opencode:${password}`)}`,
        'content-type': 'application/json',
      },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${text}`);
    const json = text && JSON.parse(text);
    return json.data ?? json;
  }

  const running = (): Promise<object> => call('/api/session/active');
  const isReady = (): Promise<boolean> => running().then(Boolean, () => false);
  let stopService = await runService(env, isReady);

  return {
    url,
    password,
    home,
    call,
    addProject(name): string {
      const cwd = join(home, name);
      const git = (...args: string[]): Buffer => execFileSync('git', args, { cwd, env });
      mkdirSync(cwd);
      git('init', '--quiet', '--initial-branch=trunk');
      // The first commit names the project, so each needs its own.
      git('-c', 'user.name=Test', '-c', 'user.email=', 'commit', '--allow-empty', '-m', name);
      return cwd;
    },
    async start(directory, title, text, session): Promise<string> {
      const body = { title, location: { directory }, ...session };
      const { id } = await call<{ id: string }>('/api/session', body);
      await call(`/api/session/${id}/prompt`, { text });
      return id;
    },
    isRunning: async (sessionId) => sessionId in (await running()),
    transcript: async (id) => JSON.stringify(await call(`/api/session/${id}/message`)),
    async pairingLink(): Promise<string> {
      // With the service down, the command would start one that we could not end.
      await running();
      const { stdout } = await promisify(execFile)(binary(), ['pair'], { cwd: home, env });
      const link = stdout.split(/\s/).find((word) => word.startsWith(`${url}/auth/connect/`));
      if (!link) throw new Error(`No pairing link in:\n${stdout}`);
      return link;
    },
    stopService: () => stopService(),
    async startService(): Promise<void> {
      stopService = await runService(env, isReady);
    },
    async close(): Promise<void> {
      await stopService();
      model.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
