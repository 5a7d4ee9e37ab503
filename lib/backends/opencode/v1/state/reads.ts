import type { Read, Update } from '@/lib/engine/driver';
import { asRecord, asString } from '@/lib/model/json';
import { claim } from '../../fields';
import { contextSizeOf } from '../../tokens';
import { absentOn, inDirectory } from '../api';
import type { Terminals } from '../ports/terminals';
import type { Sdk } from '../published';
import { merge } from './check';
import { checkFolder } from './check-folder';
import type { Listed, Terminal } from './terminal';
import { readEnding, readProviders, readTurn } from './turn';

// Asking about a directory makes the server load it, so old ones are left alone.
const RECENT_MS = 7 * 86_400_000;
const MAX_DIRECTORIES = 50;
/** How many of the latest sessions have their last turn and their branch read. */
const MAX_DETAILED = 30;

/** The sessions of one directory, latest first. */
type Group = [Listed, ...Listed[]];

function byDirectory(sessions: Listed[]): Group[] {
  const groups = new Map<string, Group>();
  for (const session of sessions) {
    const group = groups.get(session.directory);
    if (group) group.push(session);
    else groups.set(session.directory, [session]);
  }
  return [...groups.values()];
}

/** The terminals that list a session, its owner first. */
function readersOf(terminals: Terminals, { info: { id } }: Listed): Terminal[] {
  const owner = terminals.ownerOf(id);
  return terminals.open
    .filter(({ listed }) => listed.has(id))
    .sort((a, b) => Number(b === owner) - Number(a === owner));
}

/** Finds what runs in a folder that changed unheard, and how its `detailed` sessions ended. */
async function search(
  terminals: Terminals,
  changed: Group,
  detailed: Set<Listed>,
): Promise<Update> {
  const { directory } = changed[0];
  const folder = { apiVersion: 1, directory } as const;
  const asked = [...new Set(changed.flatMap((session) => readersOf(terminals, session)))];
  const found = merge(
    await Promise.all(
      asked.map(
        async (terminal) =>
          (await terminals.unlessClosed(terminal, checkFolder(terminal, folder))) ?? {},
      ),
    ),
  );
  const sessions: Update['sessions'] = [];
  for (const session of changed.filter((each) => detailed.has(each))) {
    const { id } = session.info;
    const [reader] = readersOf(terminals, session);
    if (!reader || reader.isRunning(id) || found.sessions?.some((other) => other.id === id))
      continue;
    const apiVersion = reader.runs.get(id)?.apiVersion ?? 1;
    const turn = await terminals.unlessClosed(reader, readTurn(reader.api, apiVersion, id));
    if (turn)
      sessions.push({ id, ...(await readEnding(reader, id, { apiVersion, directory }, turn)) });
  }
  // A check labels what was found running, and says so if its requests cannot be listed.
  const recheck = Boolean(found.sessions?.length);
  if (recheck) for (const terminal of asked) terminal.dueAt = 0;
  return merge([found, { sessions, recheck }]);
}

async function readBranch(terminals: Terminals, sessions: Group): Promise<Update> {
  const [reader] = readersOf(terminals, sessions[0]);
  const vcs = await reader?.api
    .get(inDirectory('/vcs', sessions[0].directory))
    .catch(absentOn(200, 400, 404));
  const branch = asString(claim<Sdk.VcsInfo>(vcs).branch);
  return { sessions: sessions.map(({ info }) => ({ id: info.id, branch })) };
}

function modelOf({ all }: Terminals, { info }: Listed): string | undefined {
  return all[0]?.context.session(info.id)?.model ?? info.model;
}

async function readContextSizes(terminals: Terminals, sessions: Group): Promise<Update> {
  const [reader] = readersOf(terminals, sessions[0]);
  const providers = (reader && (await readProviders(reader.api, sessions[0].directory))) ?? [];
  const models = providers.flatMap((provider) =>
    Object.values(asRecord(provider.models)).map(claim<Sdk.Model>),
  );
  const sizeOf = (session: Listed): number => contextSizeOf(models, modelOf(terminals, session));
  return { sessions: sessions.map((each) => ({ id: each.info.id, contextSize: sizeOf(each) })) };
}

/** The sessions that are worth a further read, by folder. */
function plan(terminals: Terminals): { changed: Group[]; recent: Group[]; detailed: Set<Listed> } {
  const { all } = terminals;
  const sessions = [...terminals.sessions().values()].sort(
    (a, b) => (b.info.updatedAt ?? 0) - (a.info.updatedAt ?? 0),
  );
  const detailed = new Set(
    sessions.filter(({ info }, rank) => rank < MAX_DETAILED || all[0]?.isRunning(info.id)),
  );
  const unheard = sessions.filter(
    ({ info: { id, updatedAt = 0 } }) =>
      Date.now() - updatedAt < RECENT_MS &&
      !all.some(({ heardUpdates }) => heardUpdates.get(id) === updatedAt),
  );
  return {
    // Every prompt updates its session, so a folder in which none changed has started nothing.
    changed: byDirectory(unheard).slice(0, MAX_DIRECTORIES),
    recent: byDirectory(sessions).filter((here) => here.some((session) => detailed.has(session))),
    detailed,
  };
}

/** `branches` holds the last branch that an event named for each folder. */
export function readsFor(terminals: Terminals, branches: Map<string, unknown>): Read[] {
  const { changed, recent } = plan(terminals);
  const searches = changed.map(([{ directory, info }]) => ({
    kind: 'search',
    id: directory,
    revision: `${info.id} ${info.updatedAt}`,
    essential: true,
  }));
  const branchReads = recent.map(({ length, 0: { directory, info } }) => ({
    kind: 'vcs',
    id: directory,
    revision: `${length} ${info.id} ${branches.get(directory)}`,
  }));
  const sizeReads = recent.flatMap((here) => {
    const models = here.flatMap((session) => modelOf(terminals, session) ?? []);
    const revision = `${models.length} ${models[0]} ${[...new Set(models)].sort()}`;
    return models.length > 0 ? { kind: 'models', id: here[0].directory, revision } : [];
  });
  return [...searches, ...branchReads, ...sizeReads];
}

export async function runRead(terminals: Terminals, { kind, id }: Read): Promise<Update> {
  const { changed, recent, detailed } = plan(terminals);
  const group = (kind === 'search' ? changed : recent).find(([{ directory }]) => directory === id);
  if (!group) return {};
  if (kind === 'search') return search(terminals, group, detailed);
  return (kind === 'vcs' ? readBranch : readContextSizes)(terminals, group);
}
