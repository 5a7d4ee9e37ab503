import { realpathSync } from 'node:fs';
import { Refusal } from '../../core/refusal';
import {
  type Candidate,
  describePossible,
  type Match,
  matchTerminals,
  readCandidates,
  type Shown,
  terminalOf,
} from './terminals';
import type { DaemonThread } from './thread';

/** Changes come in bursts, and a terminal sets its title a moment after Codex names the thread. */
const SETTLE_MS = 300;

/** Keeps each thread's terminal up to date, and offers to go there only where it is certain. */
export class TerminalFinder {
  private readonly found = new WeakMap<DaemonThread, string>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly profile: string,
    private readonly threads: () => DaemonThread[],
  ) {}

  /** Call it when a terminal may have come, gone or turned to another thread. */
  reviewSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.review().catch((error) => console.error(`Could not find Codex's terminals: ${error}`));
    }, SETTLE_MS).unref();
  }

  /** Resolves to the terminal of each thread that surely has one. */
  async review(): Promise<Map<DaemonThread, Candidate>> {
    const sure = new Map<DaemonThread, Candidate>();
    if (this.threads().length === 0) return sure;
    const candidates = await readCandidates(this.profile);
    const threads = new Map(this.threads().map((thread) => [thread.info.id, thread]));
    // A sub-agent is shown in its parent's terminal.
    const rootOf = (thread: DaemonThread): DaemonThread => {
      const parent = threads.get(thread.info.parentThreadId ?? '');
      return parent ? rootOf(parent) : thread;
    };
    const roots = [...threads.values()].filter((thread) => rootOf(thread) === thread);
    const matches = matchTerminals(roots.map(shownOf), candidates);
    for (const thread of threads.values()) {
      const match = matches[roots.indexOf(rootOf(thread))] ?? { possible: [] };
      if ('sure' in match) sure.set(thread, match.sure);
      this.show(thread, match);
    }
    return sure;
  }

  private show(thread: DaemonThread, match: Match): void {
    const pids = 'sure' in match ? match.sure.pid : match.possible.map(({ pid }) => pid);
    if ((this.found.get(thread) ?? '[]') === JSON.stringify(pids)) return;
    this.found.set(thread, JSON.stringify(pids));
    const { handle, folder } = thread.conversation;
    const terminal = 'sure' in match ? terminalOf(match.sure) : undefined;
    if (terminal) {
      handle.setTerminal(terminal);
      handle.setHandlers({ focus: () => this.focus(thread) });
    } else {
      const place = describePossible('possible' in match ? match.possible : [], folder);
      handle.setHandlers({ focus: undefined, attendedAt: () => undefined });
      handle.describe({ terminal: { place, canFocus: false } });
    }
  }

  /** A terminal can turn to another thread without a word, so it is sought again first. */
  private async focus(thread: DaemonThread): Promise<void> {
    const candidate = (await this.review()).get(thread);
    const terminal = candidate && terminalOf(candidate);
    if (!terminal) throw new Refusal('No terminal is known to show this session any more.');
    await terminal.focus();
  }
}

function shownOf({ conversation: { title, folder } }: DaemonThread): Shown {
  const { name } = title;
  try {
    return { name, folder: realpathSync.native(folder) };
  } catch {
    return { name, folder };
  }
}
