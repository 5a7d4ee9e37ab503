import type { DriverContext } from '@/lib/engine/driver';
import { isLoopback } from '@/lib/model/address';
import type { AgentRequest } from '@/lib/model/request';
import { problemOf } from '@/lib/stream/server-error';
import { Api } from '../api';
import { checkTerminal, type Finding, merge } from '../state/check';
import { closeRequests } from '../state/on-event';
import { type Listed, type SavedTerminal, Terminal } from '../state/terminal';
import { noTerminal, problemAt, terminalUrls } from './port-list';

export const CHECK_EVERY_MS = 30_000;

/** The processes behind one connection. Those that share a home list each other's sessions. */
export class Terminals {
  readonly all: Terminal[] = [];
  /** With Ports set, a port on which nothing listens is a closed terminal, and no fault. */
  readonly mayClose: boolean;

  constructor(
    private readonly context: DriverContext,
    saved: Record<string, SavedTerminal> = {},
  ) {
    const urls = terminalUrls(context.connection);
    this.mayClose = urls.length > 0;
    for (const url of this.mayClose ? urls : [context.connection.url]) {
      this.all.push(new Terminal(context, new Api(context, url), this.all, saved[url]));
    }
  }

  get open(): Terminal[] {
    return this.all.filter(({ isOpen }) => isOpen);
  }

  holderOf(request: AgentRequest): Terminal | undefined {
    return this.all.find((terminal) => terminal.folderOf(request));
  }

  /**
   * The process that runs a session, or ran it last, or else the only one started in its folder.
   * Any other would take a command too, and run the turn where no terminal shows it.
   */
  ownerOf(sessionId: string): Terminal | undefined {
    if (!this.mayClose) return this.all[0];
    const inFolder = this.open.filter(
      ({ listed, directory }) => directory && listed.get(sessionId)?.directory === directory,
    );
    return (
      this.all.find(({ runs }) => runs.has(sessionId)) ??
      (inFolder.length === 1 ? inFolder[0] : undefined)
    );
  }

  /** Each session once, as it was last described. */
  sessions(): Map<string, Listed> {
    const sessions = new Map<string, Listed>();
    for (const [id, session] of this.all.flatMap(({ listed }) => [...listed])) {
      if ((session.info.updatedAt ?? 0) >= (sessions.get(id)?.info.updatedAt ?? 0))
        sessions.set(id, session);
    }
    return sessions;
  }

  /** One terminal that fails is a blind spot. The check itself fails only if none can be read. */
  async check(): Promise<Finding> {
    // Closed ports are tried often, and the open ones need not be read at that pace.
    const isProbing = this.open.length < this.all.length;
    const due = this.all.filter(
      ({ isLive, dueAt }) => !(isProbing && isLive && Date.now() < dueAt),
    );
    const results = await Promise.allSettled(due.map((terminal) => this.#read(terminal)));
    const [first] = results;
    const failed = results.filter(({ status }) => status === 'rejected');
    if (first?.status === 'rejected' && failed.length === this.all.length) throw first.reason;

    const findings: Finding[] = [];
    const closed: Terminal[] = [];
    for (const [index, terminal] of due.entries()) {
      const result = results[index];
      if (result?.status === 'rejected')
        findings.push({ blindSpot: problemAt(terminal.api.url, result.reason) });
      else if (result?.value) findings.push(result.value);
      else closed.push(terminal);
    }
    if (closed.length > 0 && findings.length === 0) await this.#requireMachine(closed);
    return merge([...closed.map((terminal) => this.#close(terminal)), ...findings]);
  }

  /** What `read` gives, or undefined if it failed because the terminal has closed. */
  async unlessClosed<T>({ api }: Terminal, read: Promise<T>): Promise<T | undefined> {
    try {
      return await read;
    } catch (error) {
      // One lost connection must not pass for a closed terminal, so ask once more.
      const mayBeClosed = this.mayClose && problemOf(error).cause === 'unreachable';
      if (mayBeClosed && !(await api.isListening())) return undefined;
      throw error;
    }
  }

  /** Undefined for a closed port. */
  async #read(terminal: Terminal): Promise<Finding | undefined> {
    if (this.mayClose && !terminal.isOpen && !(await terminal.api.isListening())) return undefined;
    // Set first, since an event may call for another check while this one runs.
    terminal.dueAt = Date.now() + CHECK_EVERY_MS;
    let finding: Finding | undefined;
    try {
      finding = await this.unlessClosed(terminal, checkTerminal(terminal));
      return finding;
    } finally {
      if (!finding || finding.blindSpot) terminal.dueAt = 0;
    }
  }

  /** Another machine that answers on no port may be out of reach, with all its terminals open. */
  async #requireMachine(closed: Terminal[]): Promise<void> {
    if (isLoopback(this.context.connection.url)) return;
    const other = this.open.find((terminal) => !closed.includes(terminal));
    if (!(await other?.api.isListening())) throw noTerminal();
  }

  /** Requests live in their process's memory, and go with it. */
  #close(terminal: Terminal): Finding {
    const cutOff = [...terminal.runs.keys()].filter((id) => terminal.isRunning(id));
    const held = this.context.requests().filter((request) => terminal.folderOf(request));
    terminal.close();
    return {
      ...closeRequests(held),
      sessions: cutOff.map((id) => ({ id, state: 'interrupted' })),
    };
  }
}
