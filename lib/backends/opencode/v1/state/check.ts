import type { Snapshot, Update } from '@/lib/engine/driver';
import type { Problem } from '@/lib/model/connection';
import { asString } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import { problemOf } from '@/lib/stream/server-error';
import { claim } from '../../fields';
import { hasStatus } from '../../http';
import { absentOn, sessionPath } from '../api';
import { sessionInfoOf } from '../events/sessions';
import { isKiloConfig, KILO } from '../kilo';
import { OPENCODE } from '../program';
import type { Sdk } from '../published';
import { checkFolder } from './check-folder';
import { readRunning } from './running';
import type { Listed, Terminal } from './terminal';

const MAX_SESSIONS = 1000;

export type Finding = Update & Pick<Snapshot, 'blindSpot'>;

/** Where findings disagree about a session, the later finding holds. */
export function merge(findings: Finding[]): Finding {
  return {
    sessions: findings.flatMap(({ sessions = [] }) => sessions),
    removed: findings.flatMap(({ removed = [] }) => removed),
    requests: findings.flatMap(({ requests = [] }) => requests),
    covers: findings.flatMap(({ covers = [] }) => covers),
    settled: findings.flatMap(({ settled = [] }) => settled),
    recheck: findings.some(({ recheck }) => recheck),
    blindSpot: findings.find(({ blindSpot }) => blindSpot)?.blindSpot,
  };
}

/** Takes in a session object, from an event or a list. */
export function learn({ listed }: Terminal, value: unknown): Listed | undefined {
  const session = claim<Sdk.GlobalSession>(value);
  const [id, directory] = [asString(session.id), asString(session.directory)];
  if (id === undefined || directory === undefined) return undefined;
  listed.set(id, { directory, info: { id, ...sessionInfoOf(session) } });
  return listed.get(id);
}

/** Also finds a session that the list lacks: archived, too old, or newer than the list. */
async function find(terminal: Terminal, id: string): Promise<Listed | undefined> {
  return (
    terminal.listed.get(id) ??
    learn(terminal, await terminal.api.get(sessionPath(id)).catch(absentOn(404)))
  );
}

function unlistedProblem({ folders, listed }: Terminal): Problem | undefined {
  const id = [...folders.values()].find(({ unlistedIn }) => unlistedIn)?.unlistedIn;
  if (id === undefined) return undefined;
  const title = oneLine(listed.get(id)?.info.title ?? id, 60);
  const message = `“${title}” may be waiting, but its project's requests cannot be listed. Answer it in its terminal, or stop it.`;
  return { cause: 'server-error', message };
}

/** Finds out which program answers, and where it was started. */
async function identify(terminal: Terminal): Promise<void> {
  const paths = claim<Sdk.Path>(
    await terminal.api.get('/path').catch(absentOn(200, 400, 404, 500)),
  );
  const directory = asString(paths.directory);
  // Another terminal has taken the port.
  if (terminal.peers.length > 1 && directory !== terminal.directory) terminal.runs.clear();
  terminal.program = isKiloConfig(asString(paths.config)) ? KILO : OPENCODE;
  terminal.directory = directory;
}

/** Lists a process's sessions, and reads the folders in which something may run. */
export async function checkTerminal(terminal: Terminal): Promise<Finding> {
  const { api, context, runs } = terminal;
  if (!terminal.isLive) await identify(terminal);
  const list = await api.list(`/experimental/session?limit=${MAX_SESSIONS}`);
  terminal.isOpen = true;
  terminal.listed.clear();
  for (const session of list) learn(terminal, session);

  for (const id of (await readRunning(api, { apiVersion: 2, directory: '' })).keys()) {
    const { directory } = (await find(terminal, id)) ?? {};
    if (directory !== undefined)
      terminal.activate(terminal.track(id, { apiVersion: 2, directory }));
  }
  // Its own folder is loaded already, and is where a terminal runs nearly everything.
  const { directory } = terminal;
  if (directory !== undefined && terminal.peers.length > 1)
    terminal.activate({ apiVersion: 1, directory });
  for (const [id, run] of runs) if (terminal.isRunning(id)) terminal.activate(run);
  for (const folder of context.requests().flatMap((request) => terminal.folderOf(request) ?? []))
    terminal.activate(folder);

  const findings: Finding[] = [];
  for (const folder of [...terminal.folders.values()]) {
    const finding = await checkFolder(terminal, folder).catch((error): Finding => {
      // One broken project must not hide the others.
      if (hasStatus(error, 500)) return { blindSpot: problemOf(error) };
      throw error;
    });
    for (const { id } of finding.sessions ?? []) await find(terminal, id);
    findings.push(finding);
  }
  terminal.forgetUnlisted();
  return merge([...findings, { blindSpot: unlistedProblem(terminal) }]);
}
