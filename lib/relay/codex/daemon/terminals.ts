// The daemon does not say which terminal shows a thread, so that is worked out from the processes.
import { basename } from 'node:path';
import { Terminal } from '../../core/terminal';
import { environmentOf, ttyOf } from '../../platform/process';
import { outputOf } from '../../platform/programs';
import type { TerminalVariables } from '../../platform/terminal/address';
import { processesOf } from '../processes';

const PANE_FORMAT = '#{pane_tty}\t#{socket_path}\t#{pane_id}\t#{pane_title}';

/** A terminal in which Codex runs on the daemon. */
export interface Candidate {
  pid: number;
  folder?: string;
  /** What Codex has set as its window's title, where tmux tells it. */
  title?: string;
  variables: TerminalVariables;
}

export interface Shown {
  name?: string;
  folder: string;
}

export type Match = { sure: Candidate } | { possible: Candidate[] };

/** The panes of one tmux server, by their device. Without a socket, those of the default server. */
async function panesOf(socket: string | undefined): Promise<Map<string, string[]>> {
  const server = socket ? ['-S', socket] : [];
  const output = await outputOf('tmux', ['-u', ...server, 'list-panes', '-a', '-F', PANE_FORMAT]);
  const rows = (output?.split('\n') ?? []).map((line) => line.split('\t'));
  return new Map(rows.map(([tty = '', ...rest]) => [tty, rest]));
}

export async function readCandidates(profile: string): Promise<Candidate[]> {
  const servers = new Map<string | undefined, Map<string, string[]>>();
  const candidates: Candidate[] = [];
  for (const { pid, args, folder, threadIds } of await processesOf(profile)) {
    const tty = ttyOf(pid);
    if (!tty || threadIds.length > 0 || args.includes('app-server')) continue;
    const variables = environmentOf(pid);
    const known = variables.TMUX?.split(',').slice(0, -2).join(',');
    const panes = servers.get(known) ?? (await panesOf(known));
    servers.set(known, panes);
    const [socket, paneId, title] = panes.get(tty) ?? [];
    const pane = socket && { TMUX: `${socket},0,0`, TMUX_PANE: paneId };
    candidates.push({ pid, folder, title, variables: { ...variables, ...pane } });
  }
  return candidates;
}

/** A title reads `<name> | <project>`, after any sign of work or waiting. A long name is cut. */
const TITLE = /^(?:\[.*?\] Action Required \| |[\u2800-\u28ff] )?\s*(.+) \| /;

/** The one thread that a terminal's title names, if there is just one. */
function threadNamedBy({ title = '', folder }: Candidate, threads: Shown[]): Shown | undefined {
  const shown = TITLE.exec(title)?.[1];
  if (!shown) return undefined;
  const named = threads.filter(({ name }) =>
    shown.endsWith('...') ? name?.startsWith(shown.slice(0, -3)) : name === shown,
  );
  const likely = named.length > 1 ? named.filter((one) => one.folder === folder) : named;
  return likely.length === 1 ? likely[0] : undefined;
}

/**
 * For each thread, the terminal whose title names it, or else the last one left in its folder if no
 * other thread is left there. Otherwise all the terminals that may show it.
 */
export function matchTerminals(threads: Shown[], candidates: Candidate[]): Match[] {
  const named = candidates.map((candidate) => threadNamedBy(candidate, threads));
  const freeTerminals = candidates.filter((_, at) => !named[at]);
  const freeThreads = threads.filter((thread) => !named.includes(thread));
  return threads.map((thread) => {
    const titled = candidates[named.indexOf(thread)];
    if (titled) return { sure: titled };
    const possible = freeTerminals.filter(({ folder }) => folder === thread.folder);
    const rivals = freeThreads.filter(({ folder }) => folder === thread.folder);
    const [only] = possible;
    return only && possible.length === 1 && rivals.length === 1 ? { sure: only } : { possible };
  });
}

export function terminalOf({ pid, folder, variables }: Candidate): Terminal | undefined {
  return Terminal.of(pid, folder, variables);
}

/** Says where to look, without choosing. */
export function describePossible(possible: Candidate[], folder: string): string {
  const places = possible.length > 3 ? [] : possible.map((one) => terminalOf(one)?.locate()?.place);
  const list = places.filter(Boolean).join(' or ');
  return `A terminal in ${basename(folder)}${list && `, perhaps ${list}`}`;
}
