import type { Settlement } from '@/lib/engine/driver';
import type { AgentRequest } from '@/lib/model/request';
import type { Resolution } from '@/lib/model/resolution';
import type { SessionInfo } from '@/lib/model/session';
import { type Api, absentOn, type Folder, inDirectory } from '../api';
import { type Ask, askOf, type Wire, wireOf } from '../cards/ask';
import type { Call } from '../events/calls';
import { readRunning } from './running';
import { readTurn, type Turn } from './turn';

/** What the server says of one folder. */
export interface FolderState {
  running: Map<string, SessionInfo>;
  /** Undefined where it cannot list them, as happens while some `glob` or `grep` is listed. */
  lists: Record<Wire['type'], Ask[] | undefined>;
  /** Undefined for a deleted session. */
  turns: Map<string, Turn | undefined>;
}

/** Reads the running sessions that are `inScope`, and the turns of the `expected` ones too. */
export async function readFolder(
  api: Api,
  folder: Folder,
  inScope: (sessionId: string) => boolean,
  expected: string[],
): Promise<FolderState> {
  const { apiVersion, directory } = folder;
  const running = new Map([...(await readRunning(api, folder))].filter(([id]) => inScope(id)));
  async function list(type: Wire['type']): Promise<Ask[] | undefined> {
    if (running.size === 0) return [];
    const path = apiVersion === 1 ? `/${type}` : `/api/${type}/request`;
    const listed = await api.list(inDirectory(path, directory)).catch(absentOn(400));
    return listed?.map((raw) => askOf(raw, { apiVersion, directory, type, server: api.url }));
  }
  const [permission, question] = await Promise.all([list('permission'), list('question')]);
  // Read after the lists, so that each turn is at least as new as the requests that it judges.
  const turns: FolderState['turns'] = new Map();
  for (const id of new Set([...running.keys(), ...expected]))
    turns.set(id, await readTurn(api, apiVersion, id));
  return { running, lists: { permission, question }, turns };
}

/** A stopped turn's requests stay listed and answerable, even once the session runs again. */
export function isCallOpen(
  { running, turns }: FolderState,
  sessionId: string,
  { call }: Wire,
): boolean {
  const turn = running.has(sessionId) ? turns.get(sessionId) : undefined;
  if (!turn || !call) return Boolean(turn);
  return call.messageId === turn.openMessageId && !turn.calls.get(call.key)?.outcome;
}

export function resolutionBy(outcome: Call['outcome'], request: AgentRequest): Resolution {
  const isQuestion = wireOf(request).type === 'question';
  if (outcome === 'ran') return isQuestion ? 'answered' : 'allowed';
  if (outcome === 'refused') return isQuestion ? 'skipped' : 'denied';
  return 'withdrawn';
}

/** Undefined if the list could not be read. */
function isListed({ lists }: FolderState, request: AgentRequest): boolean | undefined {
  return lists[wireOf(request).type]?.some(({ id }) => id === request.id);
}

export function seemsAllowed(state: FolderState, request: AgentRequest): boolean {
  return (
    Boolean(request.wire) &&
    isListed(state, request) === false &&
    isCallOpen(state, request.sessionId, wireOf(request))
  );
}

/** How a known request ended, going by its call. Undefined while it waits. */
export function settlementIn(state: FolderState, request: AgentRequest): Settlement | undefined {
  const { id, sessionId } = request;
  const wire = wireOf(request);
  if (seemsAllowed(state, request))
    return { id, sessionId, resolution: wire.call && resolutionBy('ran', request) };
  if (!request.wire || isCallOpen(state, sessionId, wire)) return undefined;
  const call = state.turns.get(sessionId)?.calls.get(wire.call?.key ?? '');
  // The call was read after the list, so it has the last word.
  const isKnown = call || isListed(state, request);
  return { id, sessionId, resolution: isKnown ? resolutionBy(call?.outcome, request) : undefined };
}
