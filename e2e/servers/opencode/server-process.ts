import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { binaryOf, type Program } from './install';

export interface ProcessSettings {
  program: Program;
  port: number;
  password: string;
  env: Record<string, string>;
  cwd: string;
  /** The folder in which sessions are started. */
  project: string;
}

/** One real `serve` process on loopback, and the calls that its own UI would make. */
export class ServerProcess {
  readonly port: number;
  readonly url: string;
  readonly password: string;
  readonly project: string;
  #child?: ChildProcess;

  constructor(private readonly settings: ProcessSettings) {
    ({ port: this.port, password: this.password, project: this.project } = settings);
    this.url = `http://127.0.0.1:${this.port}`;
  }

  listen(): Promise<this> {
    const { program, cwd, env } = this.settings;
    const args = ['serve', '--hostname', '127.0.0.1', '--port', String(this.port)];
    const child = spawn(binaryOf(program), args, {
      cwd,
      env: { ...env, [`${program.toUpperCase()}_SERVER_PASSWORD`]: this.password },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#child = child;
    const kill = (): boolean => child.kill('SIGKILL');
    process.once('exit', kill);
    return new Promise((resolve, reject) => {
      let output = '';
      for (const pipe of [child.stdout, child.stderr]) {
        pipe.on('data', (chunk) => {
          output += chunk;
          if (output.includes('listening on')) resolve(this);
        });
      }
      child.once('error', reject).once('exit', () => {
        process.off('exit', kill);
        reject(new Error(`${program} did not start:\n${output}`));
      });
    });
  }

  async kill(): Promise<void> {
    if (this.#child?.kill('SIGKILL')) await once(this.#child, 'exit');
  }

  /** Kills the server and starts it again on the same port, with the same data. */
  async restart(): Promise<void> {
    await this.kill();
    await this.listen();
  }

  /** GETs, or POSTs a body, in the project. Throws unless the status is 2xx. */
  async call<T>(path: string, body?: object, method = body ? 'POST' : 'GET'): Promise<T> {
    const { program } = this.settings;
    const response = await fetch(this.url + path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        authorization: `Basic ${Buffer.from(`${program}:${this.password}`).toString('base64')}`,
        'content-type': 'application/json',
        [`x-${program}-directory`]: encodeURIComponent(this.project),
      },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  /** `options` may name an `agent`, a `model` and a `variant`. */
  prompt(sessionId: string, text: string, options?: object): Promise<void> {
    const parts = [{ type: 'text', text }];
    return this.call(`/session/${sessionId}/prompt_async`, { parts, ...options });
  }

  /** Starts a session, and returns its id. */
  async start(title: string, text: string, options?: object): Promise<string> {
    const { id } = await this.call<{ id: string }>('/session', { title });
    await this.prompt(id, text, options);
    return id;
  }

  /** The same in the second API, whose sessions take no title. */
  async startV2(text: string): Promise<string> {
    const { data } = await this.call<{ data: { id: string } }>('/api/session', {
      location: { directory: this.project },
      model: { providerID: 'local', id: 'scripted' },
    });
    await this.call(`/api/session/${data.id}/prompt`, { prompt: { text } });
    return data.id;
  }

  remove(sessionId: string): Promise<void> {
    return this.call(`/session/${sessionId}`, undefined, 'DELETE');
  }
}
