import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../core/refusal';
import { connectUnixSocket, SOCKET_RETRY_MS } from '../../platform/unix-socket';
import type { Profile } from '../conversation';
import { DaemonConnection } from './rpc';
import { DaemonThreads } from './threads';

/** A daemon that is starting or stopping fails a try or two. */
const FAILURES_TO_REPORT = 3;
/** The socket, or a link to it, that a daemon left behind. */
const STALE = ['ECONNREFUSED', 'ENOENT'];

export function socketOf(profile: string): string {
  return join(profile, 'app-server-control', 'app-server-control.sock');
}

/** Windows may not let Node examine a socket, but it does list one. */
function isListed(path: string): boolean {
  return existsSync(dirname(path)) && readdirSync(dirname(path)).includes(basename(path));
}

/** Joins a profile's daemon whenever it runs. It never starts one, which would inherit our environment. */
export class DaemonWatch {
  /** Absent while no daemon is joined. */
  threads?: DaemonThreads;
  problem?: string;

  constructor(
    private readonly profile: Profile,
    private readonly onFound: (threadId: string) => void,
  ) {
    profile.hub.awaitFirstRead(new Promise<void>((onRead) => void this.run(onRead)));
  }

  private async run(onRead: () => void): Promise<void> {
    const socket = socketOf(this.profile.folder);
    for (let failures = 0; ; await setTimeout(SOCKET_RETRY_MS, undefined, { ref: false })) {
      try {
        if (isListed(socket)) await this.join(socket, onRead);
        failures = 0;
        this.report(undefined);
      } catch (error) {
        const isStale = STALE.includes((error as NodeJS.ErrnoException).code ?? '');
        failures = isStale ? 0 : failures + 1;
        const problem = `Codex is running, but the relay cannot join it. Answer it in the terminal. ${messageOf(error)}`;
        this.report(failures >= FAILURES_TO_REPORT ? problem : undefined);
      }
      onRead();
    }
  }

  /** Resolves when the daemon goes. */
  private async join(socket: string, onRead: () => void): Promise<void> {
    const stream = connectUnixSocket(socket, ['codex', 'app-server', 'proxy', '--sock', socket]);
    const connection = new DaemonConnection(stream, (message) => threads.onMessage(message));
    const threads = new DaemonThreads(this.profile, connection, this.onFound);
    try {
      await connection.initialize();
      await threads.load();
      this.threads = threads;
      this.report(undefined);
      onRead();
      await connection.closed;
    } finally {
      this.threads = undefined;
      connection.close();
      threads.closeAll();
    }
  }

  private report(problem: string | undefined): void {
    this.problem = problem;
    this.profile.hub.setProblem(`Codex in ${this.profile.folder}`, problem);
  }
}
