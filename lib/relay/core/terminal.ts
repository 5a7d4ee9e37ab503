import which from 'which';
import type { Terminal as TerminalPlace } from '@/lib/model/session';
import { environmentOf, lastInputAt, ttyOf } from '../platform/process';
import { outputOf } from '../platform/programs';
import {
  type TerminalAddress,
  type TerminalVariables,
  terminalVariables,
} from '../platform/terminal/address';
import { windowOf } from '../platform/terminal/terminal-programs';
import { TmuxPane } from '../platform/terminal/tmux';
import { Refusal } from './refusal';

/** A terminal that has the focus and had no input for this long may have been left. */
const AWAY_AFTER_MS = 60_000;
/** macOS asks the person once whether a script may steer the terminal. */
const RAISE_TIMEOUT_MS = 10_000;

/** The terminal that an agent runs in. */
export class Terminal {
  constructor(private readonly address: TerminalAddress) {}

  /** Nothing for a process without a terminal. Only Linux can do without `variables`. */
  static of(pid: number, folder?: string, variables?: TerminalVariables): Terminal | undefined {
    const tty = ttyOf(pid);
    if (!tty && process.platform !== 'win32') return undefined;
    return new Terminal({
      tty,
      folder,
      variables: terminalVariables(variables ?? environmentOf(pid)),
    });
  }

  locate(): TerminalPlace | undefined {
    const pane = this.pane();
    if (pane) return { place: `tmux ${pane.window}`, canFocus: true };
    const { tty } = this.address;
    const { name = tty && 'A terminal', raise = [] } = windowOf(this.address) ?? {};
    const isInstalled = ([program = '']: string[]): boolean =>
      which.sync(program, { nothrow: true }) !== null;
    const canFocus = raise.length > 0 && raise.every(isInstalled);
    return name ? { place: tty ? `${name} on ${tty}` : name, canFocus } : undefined;
  }

  /** Changes when a key is pressed in the terminal. */
  lastInputAt(): number | undefined {
    return this.address.tty ? lastInputAt(this.address.tty) : undefined;
  }

  /** When the person was last known to be at the terminal, unless they are known to have left it. */
  attendedAt(): number | undefined {
    const pane = this.pane()?.pane;
    if (!pane) return this.lastInputAt();
    const client = pane.clients().find((one) => one.paneId === pane.id && one.hasFocus !== false);
    const isWatching = client?.hasFocus && Date.now() - client.activeAt < AWAY_AFTER_MS;
    return isWatching ? Date.now() : client?.activeAt;
  }

  /** Rejects with a `Refusal` that says where the terminal is, if it cannot be brought up. */
  async focus(): Promise<void> {
    const found = this.pane();
    if (!found) return this.raise();
    const { pane, sessionName, window } = found;
    const clients = pane.clients();
    const client = clients.find((one) => one.sessionName === sessionName) ?? clients[0];
    pane.show(client);
    if (!client) throw new Refusal(`It is in tmux ${window}, which no terminal is attached to.`);
    // A pane's own variables are those of whichever terminal once started the tmux server.
    const outer = Terminal.of(client.pid);
    if (outer?.locate()?.canFocus) await outer.focus();
  }

  private async raise(): Promise<void> {
    const commands = windowOf(this.address)?.raise ?? [];
    if (commands.length === 0) throw new Refusal('Its terminal cannot be found any more.');
    const env = { ...process.env, ...this.address.variables };
    for (const [program = '', ...args] of commands) {
      if ((await outputOf(program, args, { env, timeout: RAISE_TIMEOUT_MS })) === undefined)
        throw new Refusal(`${program} could not raise the window: ${this.locate()?.place}.`);
    }
  }

  /** A window that was opened from a pane inherits its variables, so the device must match too. */
  private pane(): { pane: TmuxPane; sessionName: string; window: string } | undefined {
    const pane = TmuxPane.at(this.address);
    const found = pane?.read();
    return pane && found && found.tty === this.address.tty ? { pane, ...found } : undefined;
  }
}
