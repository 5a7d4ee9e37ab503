import type { Snapshot, Update } from '@/lib/engine/driver';
import type { Problem } from '@/lib/model/connection';
import { asRecord, asString } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import { problemOf } from '@/lib/stream/server-error';
import { base64Url, hasStatus } from '../../http';
import { absentOn, sessionPath } from '../api';
import { sessionInfoOf } from '../events/sessions';
import { checkFolder } from './check-folder';
import { readRunning } from './folder-state';
import type { Listed, Terminal } from './terminal';

const MAX_SESSIONS = 1000;

export type Finding = Update & Pick<Snapshot, 'blindSpot'>;

/** Where they disagree, the later one holds. */
export function merge(findings: Finding[]): Finding {
  return {
    sessions: findings.flatMap(({ sessions = [] }) => sessions),
    hasSession: findings.some(({ hasSession }) => hasSession)
      ? (id) => findings.every(({ hasSession }) => hasSession?.(id) ?? true)
      : undefined,
    requests: findings.flatMap(({ requests = [] }) => requests),
    covers: findings.some(({ covers }) => covers)
      ? (request) => findings.some(({ covers }) => covers?.(request))
      : undefined,
    settled: findings.flatMap(({ settled = [] }) => settled),
    recheck: findings.some(({ recheck }) => recheck),
    blindSpot: findings.find(({ blindSpot }) => blindSpot)?.blindSpot,
  };
}

/** Takes in a session object, from an event or a list. */
export function learn({ api, listed }: Terminal, value: unknown): Listed | undefined {
  const session = asRecord(value);
  const [id, directory] = [asString(session.id), asString(session.directory)];
  if (id === undefined || directory === undefined) return undefined;
  const url = `${api.url}/${base64Url(directory)}${sessionPath(id)}`;
  listed.set(id, { directory, info: { id, ...sessionInfoOf(session), url } });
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

/** Lists a process's sessions, and reads the folders in which something may run. */
export async function checkTerminal(terminal: Terminal): Promise<Finding> {
  const { api, context, runs } = terminal;
  const list = await api.list(`/experimental/session?limit=${MAX_SESSIONS}`);
  terminal.listed.clear();
  for (const session of list) learn(terminal, session);

  for (const id of (await readRunning(api, { apiVersion: 2, directory: '' })).keys()) {
    const { directory } = (await find(terminal, id)) ?? {};
    if (directory !== undefined)
      terminal.activate(terminal.track(id, { apiVersion: 2, directory }));
  }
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
  return merge([...findings, { blindSpot: unlistedProblem(terminal) }]);
}
