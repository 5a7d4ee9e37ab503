import * as v from 'valibot';
import { asRecord, asString } from '@/lib/model/json';
import { isActive } from '@/lib/model/session';
import { fewAtOnce } from '../../few-at-once';
import { type Api, type Engine, hasStatus, inDirectory, notOpenCode } from './api';
import { type Ask, askOf, type Place, type Wire } from './asks';
import { WITHDRAWN } from './ledger';
import { type Tracked, UNSEEN_LEFTOVER } from './roster';
import { readTurn, type Turn } from './turn';
import type { View } from './view';

const StatusesSchema = v.record(v.string(), v.object({ type: v.string() }));

/** Who runs, by the server's word at one moment of the ledger's clock. */
export interface Running {
  since: number;
  sessions: Map<string, 'running' | 'retrying'>;
}

export interface Finding {
  /** Sessions that may wait on a request that the server cannot list. */
  doubtful: Tracked[];
  /** Events overtook the reads, which must be made again. */
  raced: boolean;
}

function statesOf(json: unknown): Running['sessions'] {
  if (Array.isArray(json) || !v.is(StatusesSchema, json)) throw notOpenCode();
  const busy = Object.entries(json).filter(([, { type }]) => type !== 'idle');
  return new Map(busy.map(([id, { type }]) => [id, type === 'retry' ? 'retrying' : 'running']));
}

/** The first engine answers for one directory, the second for all of them. */
export async function readRunning(view: View, engine: Engine, directory = ''): Promise<Running> {
  const since = view.ledger.now();
  if (engine === 'v1') {
    return {
      since,
      sessions: statesOf(await view.api.get(inDirectory('/session/status', directory))),
    };
  }
  try {
    return { since, sessions: statesOf(asRecord(await view.api.get('/api/session/active')).data) };
  } catch (error) {
    // A version without the second engine serves its web UI here.
    if (hasStatus(error, 200, 404)) return { since, sessions: new Map() };
    throw error;
  }
}

/** Undefined when the server cannot list them, as happens while some `glob` or `grep` is listed. */
async function listAsks(api: Api, place: Place): Promise<Ask[] | undefined> {
  const path = place.engine === 'v1' ? `/${place.type}` : `/api/${place.type}/request`;
  try {
    return (await api.list(inDirectory(path, place.directory))).map((raw) => askOf(raw, place));
  } catch (error) {
    if (hasStatus(error, 400)) return undefined;
    throw error;
  }
}

/** A stopped turn's requests stay listed and answerable, even once the session runs again. */
function isLive({ call }: Wire, turn: Turn | undefined): boolean {
  if (!turn || !call) return Boolean(turn);
  return call.messageId === turn.openMessageId && !turn.endedCalls.has(call.key);
}

function takeTurn(session: Tracked, turn: Turn, since: number): void {
  session.lastMessage ??= turn.lastMessage;
  session.heardAt ??= Date.now();
  if (session.endedAt > since) return;
  for (const [key, call] of turn.calls) {
    const heard = session.calls.get(key);
    session.calls.set(key, {
      ...call,
      input: call.input ?? heard?.input,
      witnessed: heard?.witnessed,
    });
  }
}

/** Whether a call runs that could be waiting on a request that we never heard of. */
function mayHideRequest(session: Tracked, held: Wire[]): boolean {
  return [...session.calls].some(([key, { tool, witnessed }]) => {
    const accounted = witnessed || held.some(({ call }) => call?.key === key);
    return !accounted && tool !== 'task' && tool !== 'question';
  });
}

/** Brings one engine's requests in one directory, or in `only` one session, up to date. */
export async function checkDirectory(
  view: View,
  { engine, directory }: Omit<Place, 'type'>,
  { since, sessions: running }: Running,
  only?: string,
): Promise<Finding> {
  const { api, ledger, roster, host } = view;
  const inScope = (ask: Wire): boolean =>
    ask.engine === engine &&
    ask.directory === directory &&
    (only ?? ask.sessionId) === ask.sessionId;
  const busy = [...running.keys()].filter((id) => (only ?? id) === id);

  const list = async (type: Place['type']): Promise<Ask[] | undefined> =>
    busy.length > 0 ? listAsks(api, { engine, directory, type }) : [];
  const [permission, question] = await Promise.all([list('permission'), list('question')]);
  // Read after the lists, so that each turn is at least as new as the requests that it judges.
  const turns = new Map<string, Turn>();
  await fewAtOnce(busy, async (id) => {
    const turn = await readTurn(api, engine, id);
    if (turn) turns.set(id, turn);
  });

  const finding: Finding = { doubtful: [], raced: false };
  const sessions = [...turns].map(([id, turn]) => {
    const session = roster.track(id, directory);
    session.engine = engine;
    if (session.stateAt < since) session.state = running.get(id) ?? 'running';
    if (session.endedAt < since && permission) session.abandoned.clear();
    if (!permission) session.abandoned.add(UNSEEN_LEFTOVER);
    takeTurn(session, turn, since);
    return session;
  });

  const waits = (ask: Wire): boolean => !ask.sessionId || isLive(ask, turns.get(ask.sessionId));
  const listed = [...(permission ?? []), ...(question ?? [])].filter(inScope);
  const live = new Set<string>();
  for (const ask of listed) {
    if (waits(ask) && !ledger.decision(ask.id)) {
      live.add(ask.id);
      ledger.hold(ask);
    } else if (!waits(ask) || ledger.decision(ask.id) === WITHDRAWN) {
      roster.sessions.get(ask.sessionId)?.abandoned.add(asString(ask.raw.permission) ?? '');
    }
  }
  for (const ask of ledger.held(since).filter(inScope)) {
    if (!{ permission, question }[ask.type] && waits(ask)) live.add(ask.id);
    if (!live.has(ask.id)) ledger.close(ask.id, WITHDRAWN);
  }
  const held = ledger.held();
  for (const ask of held.filter(({ id }) => live.has(id))) {
    const session = roster.sessions.get(ask.sessionId);
    if (session && session.endedAt > since) finding.raced ||= !ledger.isOffered(ask.id);
    else ledger.offer(ask.id, session?.calls.get(ask.call?.key ?? ''));
  }

  if (!permission || !question) {
    finding.doubtful = sessions.filter((s) => isActive(s.state) && mayHideRequest(s, held));
  }
  for (const id of busy) if (!turns.has(id)) running.delete(id);
  if (sessions.length > 0) host.changed('requests');
  return finding;
}
