import { spawnSync } from 'node:child_process';
import type { TerminalAddress } from './address';

export interface TmuxClient {
  name: string;
  pid: number;
  sessionName: string;
  paneId: string;
  /** Its last input, in epoch milliseconds. */
  activeAt: number;
  /** Absent where tmux is not told of the focus. */
  hasFocus?: boolean;
}

/** One pane of one tmux server. */
export class TmuxPane {
  private constructor(
    private readonly socket: string,
    readonly id: string,
  ) {}

  static at({ variables: { TMUX, TMUX_PANE = '' } }: TerminalAddress): TmuxPane | undefined {
    const socket = TMUX?.split(',').slice(0, -2).join(',');
    return socket && /^%\d+$/.test(TMUX_PANE) ? new TmuxPane(socket, TMUX_PANE) : undefined;
  }

  /** Nothing if the pane is gone. */
  read(): { tty: string; sessionName: string; window: string } | undefined {
    const format = '#{pane_tty} #{session_name}:#{window_index} (#{window_name})';
    const [, tty, window, sessionName] =
      /^(\S+) ((.*?):.*)/.exec(this.run('display-message', '-p', '-t', this.id, format)) ?? [];
    return tty && window && sessionName ? { tty, window, sessionName } : undefined;
  }

  /** The server's clients, the one with the latest input first. */
  clients(): TmuxClient[] {
    const format =
      '#{client_name} #{client_pid} #{pane_id} #{client_activity} #{focus-events} #{client_flags} #{session_name}';
    const lines = this.run('list-clients', '-F', format).split('\n').filter(Boolean);
    const clients = lines.map((line): TmuxClient => {
      const [name = '', pid, paneId = '', seconds, tellsFocus, flags, ...session] = line.split(' ');
      return {
        ...{ name, pid: Number(pid), paneId, sessionName: session.join(' ') },
        activeAt: Number(seconds) * 1_000,
        hasFocus: tellsFocus === '1' ? flags?.split(',').includes('focused') : undefined,
      };
    });
    return clients.sort((a, b) => b.activeAt - a.activeAt);
  }

  /** Makes it the current pane of its session, and shows that session in `client`. */
  show(client?: TmuxClient): void {
    this.run('select-window', '-t', this.id, ';', 'select-pane', '-t', this.id);
    if (client) this.run('switch-client', '-c', client.name, '-t', this.id);
  }

  /** tmux answers within milliseconds, and waiting for it keeps a session's events in order. */
  private run(...args: string[]): string {
    const options = { encoding: 'utf8', timeout: 1_000, windowsHide: true } as const;
    return spawnSync('tmux', ['-u', '-S', this.socket, ...args], options).stdout ?? '';
  }
}
