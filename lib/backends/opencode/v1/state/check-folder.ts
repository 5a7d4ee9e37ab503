import type { Update } from '@/lib/engine/driver';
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
import { folderKey, type Terminal } from './terminal';
import { readEnding, type Turn } from './turn';

function openCalls({ calls, openMessageId }: Turn): [key: string, call: Call][] {
  return [...calls].filter(([key, { outcome }]) => !outcome && key.startsWith(`${openMessageId}/`));
}

/** Whether a call runs that could be waiting on a request that we never heard of. */
function mayHideRequest({ context, runs }: Terminal, sessionId: string, turn: Turn): boolean {
  const asking = context.requests(sessionId).map((request) => wireOf(request)?.call?.key);
  return openCalls(turn).some(
    ([key, { tool }]) =>
      !runs.get(sessionId)?.calls.get(key)?.witnessed &&
      !asking.includes(key) &&
      !['task', 'question'].includes(tool),
  );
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
  const expected = [...runs].flatMap(([id, run]) =>
    isHere(run) && terminal.isRunning(id) ? id : [],
  );
  const read = (): Promise<FolderState> =>
    readFolder(api, folder, (id) => folder.apiVersion === 1 || isHere(runs.get(id)), [
      ...expected,
      ...known.map(({ sessionId }) => sessionId),
    ]);
  const first = await read();
  // An open call whose request is gone was allowed, unless a denial or a restart fell between our reads.
  const state = known.some((request) => seemsAllowed(first, request)) ? await read() : first;
  const {
    running,
    lists: { permission, question },
  } = state;
  const turns = [...state.turns].flatMap(([id, turn]) => (turn ? { id, turn } : []));
  const isWhole = permission !== undefined && question !== undefined;
  const live = [...(permission ?? []), ...(question ?? [])].filter(
    (ask) => !ask.sessionId || isCallOpen(state, ask.sessionId, ask),
  );

  const busy = turns.filter(({ id }) => running.has(id));
  const stale = permission?.filter((ask) => !live.includes(ask));
  active.abandoned =
    busy.length > 0
      ? stale?.map(({ sessionId, rule }) => ({ sessionId, name: rule?.name }))
      : undefined;
  active.unlistedIn = busy.find(
    ({ id, turn }) => !isWhole && mayHideRequest(terminal, id, turn),
  )?.id;
  if (busy.length === 0 && active.events === events) terminal.folders.delete(folderKey(folder));

  return {
    sessions: await Promise.all(
      turns.map(async ({ id, turn }) => {
        if (!running.has(id)) return { id, ...(await readEnding(api, folder.directory, turn)) };
        // While the stream follows a turn, it knows better.
        if (terminal.track(id, folder).openMessageId !== undefined)
          return { id, ...running.get(id) };
        const [, call] = openCalls(turn).at(-1) ?? [];
        return { id, ...running.get(id), ...turn.said, activity: call && `in ${callLine(call)}` };
      }),
    ),
    hasSession: (id) => !state.turns.has(id) || state.turns.get(id) !== undefined,
    requests: live.map((ask) =>
      report(ask, state.turns.get(ask.sessionId)?.calls.get(ask.call?.key ?? '')),
    ),
    covers: (request) => isWhole && isHeld(request),
    settled: known.flatMap((request) => settlementIn(state, request) ?? []),
  };
}
