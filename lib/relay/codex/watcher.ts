import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { count } from '@/lib/model/text';
import type { AgentWatcher } from '../agent';
import type { Hub } from '../core/hub';
import { messageOf } from '../core/refusal';
import { DaemonConnection } from './rpc';
import { Threads } from './threads';

const RETRY_MS = 500;
/** A daemon that is starting or stopping fails a try or two. */
const FAILURES_TO_REPORT = 3;

/** Joins Codex's daemon whenever it runs. It never starts one, which would inherit our environment. */
export class CodexWatcher implements AgentWatcher {
  private threads?: Threads;
  private problem?: string;

  constructor(private readonly hub: Hub) {
    void this.run();
  }

  status(): string {
    if (this.threads) return `connected, and ${count(this.threads.size, 'session')} can be seen.`;
    return this.problem ?? 'its daemon is not running. Start “codex”, and the relay joins it.';
  }

  private async run(): Promise<void> {
    const home = process.env.CODEX_HOME || join(homedir(), '.codex');
    const link = join(home, 'app-server-control/app-server-control.sock');
    for (let failures = 0; ; await setTimeout(RETRY_MS, undefined, { ref: false })) {
      try {
        // The link's own path may be too long for a socket.
        if (existsSync(link)) await this.join(realpathSync(link));
        failures = 0;
        this.report(undefined);
      } catch (error) {
        const isStale = (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
        failures = isStale ? 0 : failures + 1;
        const problem = `Codex is running, but the relay cannot join it. Answer it in the terminal. ${messageOf(error)}`;
        this.report(failures >= FAILURES_TO_REPORT ? problem : undefined);
      }
    }
  }

  /** Resolves when the daemon goes. */
  private async join(socket: string): Promise<void> {
    const connection = new DaemonConnection(socket, (message) => threads.onMessage(message));
    const threads = new Threads(this.hub, connection);
    try {
      await connection.initialize();
      await threads.load();
      this.threads = threads;
      this.report(undefined);
      await connection.closed;
    } finally {
      this.threads = undefined;
      connection.close();
      threads.closeAll();
    }
  }

  private report(problem: string | undefined): void {
    this.problem = problem;
    this.hub.setProblem('Codex', problem);
  }
}
