import type { Read, Update } from '@/lib/engine/driver';
import { asRecord, asString } from '@/lib/model/json';
import { absentOn, inDirectory } from '../api';
import { merge } from './check';
import { checkFolder } from './check-folder';
import type { Listed, Terminal } from './terminal';
import { readTurn } from './turn';

// Asking about a directory makes the server load it, so old ones are left alone.
const RECENT_MS = 7 * 86_400_000;
const MAX_DIRECTORIES = 50;
/** How many of the latest sessions have their last turn and their branch read. */
const MAX_DETAILED = 10;

function byDirectory(sessions: Listed[]): [string, Listed[]][] {
  const groups = new Map<string, Listed[]>();
  for (const session of sessions)
    groups
      .set(session.directory, groups.get(session.directory) ?? [])
      .get(session.directory)
      ?.push(session);
  return [...groups];
}

/** Finds what runs in a folder that changed unheard, and how its latest sessions ended. */
async function search(terminal: Terminal, directory: string, latest: Listed[]): Promise<Update> {
  const found = await checkFolder(terminal, { apiVersion: 1, directory });
  const sessions: Update['sessions'] = [];
  for (const { id } of latest.map(({ info }) => info)) {
    if (terminal.isRunning(id) || found.sessions?.some((session) => session.id === id)) continue;
    const turn = await readTurn(terminal.api, terminal.runs.get(id)?.apiVersion ?? 1, id);
    if (turn) sessions.push({ id, ...turn.said, ...turn.ending });
  }
  // Only a check can say that a folder's requests cannot be listed.
  const recheck = [...terminal.folders.values()].some(({ unlistedIn }) => unlistedIn);
  return merge([found, { sessions, recheck }]);
}

async function readBranch(
  { api }: Terminal,
  directory: string,
  sessions: Listed[],
): Promise<Update> {
  const branch = asString(
    asRecord(await api.get(inDirectory('/vcs', directory)).catch(absentOn(200, 400, 404))).branch,
  );
  return { sessions: sessions.map(({ info }) => ({ id: info.id, branch })) };
}

/** Every prompt updates its session, so a folder in which none changed has started nothing. */
export function readsFor(terminal: Terminal, branches: Map<string, unknown>): Read[] {
  const sessions = [...terminal.listed.values()].sort(
    (a, b) => (b.info.updatedAt ?? 0) - (a.info.updatedAt ?? 0),
  );
  const detailed = new Set(
    sessions.filter(({ info }, rank) => rank < MAX_DETAILED || terminal.isRunning(info.id)),
  );
  const unheard = sessions.filter(
    ({ info: { id, updatedAt = 0 } }) =>
      Date.now() - updatedAt < RECENT_MS && terminal.heardUpdates.get(id) !== updatedAt,
  );
  const searches = byDirectory(unheard)
    .slice(0, MAX_DIRECTORIES)
    .map(([directory, changed]) => ({
      key: `folder ${directory}`,
      revision: `${changed[0]?.info.id} ${changed[0]?.info.updatedAt}`,
      essential: true,
      run: () =>
        search(
          terminal,
          directory,
          changed.filter((session) => detailed.has(session)),
        ),
    }));
  const branchReads = byDirectory(sessions)
    .filter(([, here]) => here.some((session) => detailed.has(session)))
    .map(([directory, here]) => ({
      key: `branch ${directory}`,
      revision: `${here.length} ${here[0]?.info.id} ${branches.get(directory)}`,
      run: () => readBranch(terminal, directory, here),
    }));
  return [...searches, ...branchReads];
}
