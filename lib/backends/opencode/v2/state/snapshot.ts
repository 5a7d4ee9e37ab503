import type { DriverContext, Read, Snapshot, Update } from '@/lib/engine/driver';
import type { Problem } from '@/lib/model/connection';
import { asString } from '@/lib/model/json';
import { problemOf } from '@/lib/stream/server-error';
import { type Api, sessionPage, sessionPath, unlessMissing } from '../api';
import type { Sdk } from '../published';
import { merge, type RequestReader } from './requests';
import { type ListedSession, sessionOf } from './sessions';

/** The stream brings new requests. This check mends what it missed. */
const CHECK_EVERY_MS = 30_000;
const LISTED_SESSIONS = 200;
const DETAILED_SESSIONS = 10;

/** The latest sessions, and every running one, even if it is archived. */
async function listSessions(api: Api): Promise<ListedSession[]> {
  const running = new Set(Object.keys(await api.record<object>('/api/session/active')));
  const records = await api.list<Sdk.SessionInfo>(
    `/api/session?limit=${LISTED_SESSIONS}&archived=false`,
  );
  const listed = new Set<unknown>(records.map(({ id }) => id));
  for (const id of running) {
    const record = listed.has(id)
      ? undefined
      : await api.record<Sdk.SessionInfo>(sessionPath(id)).catch(unlessMissing);
    if (record) records.push(record);
  }
  return records.map((record) => sessionOf(record, running.has(String(record.id))));
}

/**
 * A form can outlast its turn, so a loaded folder is read once after each use. Reading it at every
 * check would keep OpenCode from ever unloading it.
 */
function idleFolderRead(directory: string, sessions: ListedSession[]): Read {
  const revision = sessions.find(({ project }) => project === directory)?.revision;
  return { kind: 'folder', id: directory, revision, essential: true };
}

function detailReads(context: DriverContext, sessions: ListedSession[]): Read[] {
  const watched = context.watched();
  return sessions.flatMap(({ id, state, project, revision }, index) => {
    const isRunning = state === 'running';
    const isWanted = isRunning || state === 'failed' || watched.includes(id);
    if (!isWanted && index >= DETAILED_SESSIONS) return [];
    const mayHaveQueue = isRunning || state === 'stopped' || context.session(id)?.queue?.length;
    const wanted = { messages: true, queue: mayHaveQueue, branch: isRunning && project };
    return Object.entries(wanted).flatMap(([kind, isRead]) =>
      isRead ? { kind, id, revision } : [],
    );
  });
}

/** No route lists the requests of all folders, so this first finds the folders. */
export async function takeSnapshot(
  api: Api,
  context: DriverContext,
  reader: RequestReader,
): Promise<Snapshot> {
  const [sessions, loaded = []] = await Promise.all([
    listSessions(api),
    api.list<Sdk.LocationRef>('/api/debug/location').catch(unlessMissing),
  ]);
  const busy = new Set([
    ...sessions.flatMap(({ state, project }) => (state === 'running' && project) || []),
    ...context.requests().flatMap((request) => reader.folderOf(request) ?? []),
  ]);
  const lists: Update[] = [];
  const unread = new Map<string, Problem>();
  for (const directory of busy) {
    await reader.list(directory).then(
      (list) => lists.push(list),
      (error) => unread.set(directory, problemOf(error)),
    );
  }
  const found = merge(lists);
  const idle = loaded
    .flatMap(({ directory }) => asString(directory) ?? [])
    .filter((each) => !busy.has(each));
  const rows = sessions.map(({ revision, ...row }) => ({
    ...row,
    url: sessionPage(context.connection.url, row.id),
    // The list does not tell a retry from other work.
    state:
      row.state === 'running' && context.session(row.id)?.state === 'retrying'
        ? undefined
        : row.state,
  }));
  const kept = new Set([
    ...rows.map(({ id }) => id),
    ...found.requests.map(({ sessionId }) => sessionId),
  ]);
  return {
    sessions: [...rows, ...found.sessions],
    listed: [...kept],
    requests: found.requests,
    covers: [...found.covers, ...reader.knownIn(undefined)],
    blindSpot: [...unread.values()][0],
    reads: [
      ...found.reads,
      ...idle.map((directory) => idleFolderRead(directory, sessions)),
      ...detailReads(context, sessions),
    ],
    nextCheckMs: CHECK_EVERY_MS,
  };
}
