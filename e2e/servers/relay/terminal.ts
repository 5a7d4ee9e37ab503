import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { expect } from '@playwright/test';
import type { Home } from './home';

export const MCP_SERVER = join(import.meta.dirname, 'mcp-server.mjs');
const FORWARDER = join(import.meta.dirname, 'forward.mjs');
const WINDOW = 'work:agent';
/** The agents ignore a key that follows a new dialog or a paste too closely, and show no sign of it. */
const DIALOG_GUARD_MS = 700;
const PASTE_GUARD_MS = 200;

const UNSHARE = process.getuid?.() === 0 ? 'unshare -n' : 'unshare -rn';
/** Words that give a command a network with only loopback, where the system allows that. */
const OFFLINE =
  spawnSync(`${UNSHARE} ip link set lo up`, { shell: true }).status === 0
    ? [...UNSHARE.split(' '), 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
    : [];

/** A tmux server with a network of its own, in which only a scripted model listens. */
export class Terminal {
  private constructor(
    private readonly home: Home,
    private readonly model: Server,
    readonly modelUrl: string,
  ) {}

  static async open(home: Home, model: (request: Request) => Promise<Response>): Promise<Terminal> {
    const [socket, portFile] = [join(home.root, 'model.sock'), join(home.root, 'model.port')];
    const server = createServer(getRequestListener(model, { overrideGlobalObjects: false }));
    await once(server.listen(socket), 'listening');
    await home.run('git', 'init', '-q', '-b', 'checkout-flow');
    const tmux = [
      'tmux',
      '-f',
      '/dev/null',
      'new-session',
      '-d',
      '-s',
      'work',
      '-x',
      '140',
      '-y',
      '60',
    ];
    await home.run('env', ...OFFLINE, ...tmux, 'node', FORWARDER, socket, portFile);
    await expect.poll(() => home.read(portFile), { intervals: [25] }).toBeTruthy();
    return new Terminal(home, server, `http://127.0.0.1:${home.read(portFile)}`);
  }

  /** Puts a program on the home's PATH. Run from there, it has no network at all. */
  install(name: string, binary: string): void {
    const words = [...OFFLINE, binary].map((word) => `'${word}'`).join(' ');
    this.home.write(join(this.home.root, 'bin', name), `#!/bin/sh\nexec ${words} "$@"\n`, 0o755);
  }

  async launch(binary: string, ...args: string[]): Promise<void> {
    const env = Object.entries(this.home.env).map((entry) => entry.join('='));
    await this.tmux(
      'new-window',
      '-n',
      'agent',
      '-c',
      this.home.project,
      'env',
      ...env,
      binary,
      ...args,
    );
  }

  screen(): Promise<string> {
    return this.tmux('capture-pane', '-p', '-t', WINDOW);
  }

  async shows(pattern: RegExp): Promise<void> {
    await expect.poll(() => this.screen(), { intervals: [50], timeout: 60_000 }).toMatch(pattern);
  }

  async press(...keys: string[]): Promise<void> {
    await this.tmux('send-keys', '-t', WINDOW, ...keys);
  }

  /**
   * Waits for a screen, presses a key once, and waits for its effect. A request in the relay does
   * not prove that its dialog is up: Codex holds a dialog back for a second after any typing.
   */
  async pressAt(screen: RegExp, key: string, hasWorked: () => unknown): Promise<void> {
    await this.shows(screen);
    await this.pressAfter(DIALOG_GUARD_MS, key, hasWorked);
  }

  /** Types a line as a paste, and submits it. */
  async submit(text: string, isTaken: () => unknown): Promise<void> {
    await this.tmux('set-buffer', text, ';', 'paste-buffer', '-p', '-t', WINDOW);
    await expect.poll(() => this.screen(), { intervals: [25] }).toContain(text);
    await this.pressAfter(PASTE_GUARD_MS, 'Enter', isTaken);
  }

  /** Kills the agent, if it runs, and waits until its window has gone. */
  async kill(): Promise<void> {
    const pid = async (): Promise<string> =>
      (await this.tmux('list-panes', '-t', WINDOW, '-F', '#{pane_pid}')).trim();
    // Unlike `process.kill`, the shell's `kill` bears with an agent that has just ended by itself.
    await this.home.run('sh', '-c', `kill -KILL ${await pid()}`);
    await expect.poll(pid, { intervals: [25] }).toBe('');
  }

  async close(): Promise<void> {
    // An agent that is only hung up on goes on writing to its home.
    await this.kill();
    await this.tmux('kill-server');
    this.model.close().closeAllConnections();
  }

  private async pressAfter(pauseMs: number, key: string, hasWorked: () => unknown): Promise<void> {
    await setTimeout(pauseMs);
    await this.press(key);
    await expect.poll(hasWorked, { intervals: [25], timeout: 45_000 }).toBeTruthy();
  }

  /** The home's `TMUX_TMPDIR` makes this a server of the test's own. */
  private async tmux(...args: string[]): Promise<string> {
    return (await this.home.run('tmux', ...args)).stdout;
  }
}
