import { asRecord, asString } from '@/lib/model/json';
import { isActive } from '@/lib/model/session';
import { fewAtOnce } from '../../few-at-once';
import { hasStatus, inDirectory, sessionPath } from './api';
import { checkDirectory, type Finding, type Running, readRunning } from './check-directory';
import type { Tracked } from './roster';
import { readTurn } from './turn';
import type { View } from './view';

const MAX_SESSIONS = 1000;
// Asking about a directory makes the server load it, so old ones are left alone.
const RECENT_MS = 7 * 86_400_000;
const MAX_DIRECTORIES = 50;
/** How many of the latest ended sessions have their last message read. */
const READ_ENDED = 10;

async function listSessions({ api, roster, ledger }: View): Promise<void> {
  const since = ledger.now();
  const list = (await api.list(`/experimental/session?limit=${MAX_SESSIONS}`)).map(asRecord);
  const kept = new Set([...list.map(({ id }) => id), ...ledger.held().map((ask) => ask.sessionId)]);
  for (const { id, state, stateAt } of roster.sessions.values()) {
    if (!kept.has(id) && !isActive(state) && stateAt < since) roster.sessions.delete(id);
  }
  for (const info of list) roster.learn(info);
}

/** For a session that the list lacks: archived, too old, or newer than the list. */
async function readSession({ api, roster }: View, id: string): Promise<void> {
  if (roster.sessions.get(id)?.title !== undefined) return;
  try {
    roster.learn(asRecord(await api.get(sessionPath('v1', id))));
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
  }
}

function directoriesToCheck({ roster, ledger }: View, sweep: boolean): string[] {
  const ranked = roster.ranked();
  const recent = ranked.filter(({ updatedAt = 0 }) => sweep && Date.now() - updatedAt < RECENT_MS);
  const isNew = ({ stateAt, directory }: Tracked): boolean =>
    stateAt > 0 && !roster.branches.has(directory);
  const needed = [...ledger.held(), ...ranked.filter((s) => isActive(s.state) || isNew(s))];
  const latest = [...new Set(recent.map(({ directory }) => directory))].slice(0, MAX_DIRECTORIES);
  return [...new Set([...needed.map(({ directory }) => directory), ...latest])];
}

/** Learns how a session ended, and what it last said, when no event told us. */
async function readEnding({ api, roster }: View, session: Tracked, since: number): Promise<void> {
  const { updatedAt } = session;
  const turn = await readTurn(api, session.engine ?? 'v1', session.id);
  if (session.stateAt > since) return;
  if (!turn) return void roster.sessions.delete(session.id);
  session.calls.clear();
  session.readAt = updatedAt;
  session.lastMessage = turn.lastMessage ?? session.lastMessage;
  if (isActive(session.state) || session.state === 'finished') Object.assign(session, turn.ending);
}

async function checkEngines(view: View, directory: string, second: Running): Promise<Finding[]> {
  const { roster, api } = view;
  const here = [...second.sessions].filter(
    ([id]) => roster.sessions.get(id)?.directory === directory,
  );
  const first = await readRunning(view, 'v1', directory);
  const findings = [
    await checkDirectory(view, { engine: 'v1', directory }, first),
    await checkDirectory(view, { engine: 'v2', directory }, { ...second, sessions: new Map(here) }),
  ];
  await fewAtOnce([...first.sessions.keys()], (id) => readSession(view, id));
  const ended = roster.ranked().filter(({ id, state, stateAt, ...session }, rank) => {
    if (session.directory !== directory || stateAt > second.since) return false;
    if (first.sessions.has(id) || second.sessions.has(id)) return false;
    return isActive(state) || (rank < READ_ENDED && session.readAt !== session.updatedAt);
  });
  await fewAtOnce(ended, (session) => readEnding(view, session, second.since));
  if (!roster.branches.has(directory)) {
    const { branch } = asRecord(await api.get(inDirectory('/vcs', directory)));
    roster.branches.set(directory, asString(branch));
  }
  return findings;
}

/** A `sweep` looks in every recent directory, for what happened while we were not listening. */
export async function checkServer(view: View, sweep: boolean): Promise<Finding> {
  await listSessions(view);
  const second = await readRunning(view, 'v2');
  await fewAtOnce([...second.sessions.keys()], (id) => readSession(view, id));
  const directories = new Set(directoriesToCheck(view, sweep));
  for (const id of second.sessions.keys()) {
    const session = view.roster.sessions.get(id);
    if (session) directories.add(session.directory);
  }

  const findings: Finding[] = [];
  const failures: unknown[] = [];
  await fewAtOnce([...directories], async (directory) => {
    try {
      findings.push(...(await checkEngines(view, directory, second)));
    } catch (error) {
      // A project that the server cannot load (400) runs nothing, and must not hide the others.
      if (!hasStatus(error, 400, 500)) throw error;
      const isIdle = !directoriesToCheck(view, false).includes(directory);
      if (!isIdle || hasStatus(error, 500)) failures.push(error);
    }
    view.host.changed('sessions');
  });
  view.host.changed('sessions');
  if (failures.length > 0) throw failures[0];
  return {
    doubtful: findings.flatMap(({ doubtful }) => doubtful),
    raced: findings.some(({ raced }) => raced),
  };
}
