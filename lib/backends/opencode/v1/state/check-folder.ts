import type { Update } from '@/lib/engine/driver';
import { only } from '@/lib/engine/requests/scope';
import type { AgentRequest } from '@/lib/model/request';
import type { Folder } from '../api';
import { wireOf } from '../cards/ask';
import { report } from '../cards/card';
import { type Call, callLine } from '../events/calls';
import {
  type FolderState,
  isCallOpen,
  readFolder,
  seemsAllowed,
  settlementIn,
} from './folder-state';
import { type ActiveFolder, folderKey, type Terminal } from './terminal';
import { readEnding, type Turn } from './turn';

function openCalls({ calls, openMessageId }: Turn): [key: string, call: Call][] {
  return [...calls].filter(([key, { outcome }]) => !outcome && key.startsWith(`${openMessageId}/`));
}

/** Whether a call runs that could be waiting on a request that we never heard of. */
function mayHideRequest({ context, runs }: Terminal, sessionId: string, turn: Turn): boolean {
  const asking = context.requests(sessionId).map((request) => wireOf(request)?.call?.key);
  return openCalls(turn).some(
    ([key, { tool }]) =>
      !runs.get(sessionId)?.calls.get(key)?.heardFromStart &&
      !asking.includes(key) &&
      !['task', 'question'].includes(tool),
  );
}

/** Notes what a folder hides. Returns whether anything runs there. */
function noteHidden(terminal: Terminal, folder: ActiveFolder, state: FolderState): boolean {
  const { permission, question } = state.lists;
  const busy = [...state.turns].flatMap(([id, turn]) =>
    turn && state.running.has(id) ? { id, turn } : [],
  );
  const stale = permission?.filter((ask) => !isCallOpen(state, ask.sessionId, ask));
  const unlisted = permission && question ? [] : busy;
  folder.unlistedIn = unlisted.find(({ id, turn }) => mayHideRequest(terminal, id, turn))?.id;
  // While nothing runs, the lists are not read.
  folder.abandoned =
    busy.length > 0
      ? stale?.map(({ sessionId, rule }) => ({ sessionId, name: rule?.name }))
      : undefined;
  return busy.length > 0;
}

async function sessionsIn(
  terminal: Terminal,
  folder: Folder,
  { running, turns }: FolderState,
): Promise<Update['sessions']> {
  const sessions: Update['sessions'] = [];
  for (const [id, turn] of turns) {
    if (!turn) continue;
    const status = running.get(id) ?? (await readEnding(terminal, id, folder, turn));
    // While the stream follows a turn, it knows better what the session does.
    const isUnheard = running.has(id) && terminal.track(id, folder).openMessageId === undefined;
    const [, call] = openCalls(turn).at(-1) ?? [];
    sessions.push({
      id,
      ...status,
      ...(isUnheard && { ...turn.said, activity: call && `in ${callLine(call)}` }),
    });
  }
  return sessions;
}

/** Reads what runs and waits in one folder. */
export async function checkFolder(terminal: Terminal, folder: Folder): Promise<Update> {
  const { api, context, runs } = terminal;
  const active = terminal.activate(folder);
  const { events } = active;
  const isHere = (other?: Folder): boolean =>
    other !== undefined && folderKey(other) === folderKey(folder);
  const isHeld = (request: AgentRequest): boolean => isHere(terminal.folderOf(request));
  const known = context.requests().filter(isHeld);
  const expected = [
    ...[...runs.keys()].filter((id) => isHere(runs.get(id)) && terminal.isRunning(id)),
    ...known.map(({ sessionId }) => sessionId),
  ];
  const inScope = (id: string): boolean => folder.apiVersion === 1 || isHere(runs.get(id));

  let state = await readFolder(api, folder, inScope, expected);
  // An open call whose request is gone was allowed, unless a denial or a restart fell between our reads.
  if (known.some((request) => seemsAllowed(state, request)))
    state = await readFolder(api, folder, inScope, expected);
  if (!noteHidden(terminal, active, state) && active.events === events)
    terminal.folders.delete(folderKey(folder));

  const { lists, turns } = state;
  const wire = { server: api.url, apiVersion: folder.apiVersion, directory: folder.directory };
  return {
    sessions: await sessionsIn(terminal, folder, state),
    removed: [...turns].flatMap(([id, turn]) => (turn ? [] : id)),
    requests: [...(lists.permission ?? []), ...(lists.question ?? [])]
      .filter((ask) => !ask.sessionId || isCallOpen(state, ask.sessionId, ask))
      .map((ask) => report(ask, turns.get(ask.sessionId)?.calls.get(ask.call?.key ?? ''))),
    covers: lists.permission && lists.question ? [{ wire }, ...known.map(only)] : [],
    settled: known.flatMap((request) => settlementIn(state, request) ?? []),
  };
}
