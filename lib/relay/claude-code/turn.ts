// Where one agent's turns start and end. Hooks, the status file and the transcript each tell a
// part of it, late and in any order. All times are on a monotonic clock.
import type { Ending } from '@/lib/model/session';

/** Claude Code writes its transcript in batches, up to this long after what the rows tell of. */
export const TRANSCRIPT_LAG_MS = 250;
/** A terminal that is at rest for this long without a `Stop` was stopped by the person. */
export const STOPPED_AFTER_MS = 1_000;
const REMEMBERED_TURNS = 20;

export interface TurnEnd {
  ending: Ending;
  error?: string;
  lastMessage?: string;
  stillRunning?: string[];
}

export type Turn =
  | { phase: 'resting' }
  /** The terminal works without a turn, as for `!` or /compact. */
  | { phase: 'busy' }
  | { phase: 'running'; id: string; since: number }
  /** The model has stopped, and a `Stop` hook of the user's may yet send it back to work. */
  | { phase: 'stopping'; id: string; since: number; end: TurnEnd }
  /** The turn is over, and waits for its last rows or its hook. */
  | { phase: 'ending'; id: string; since: number; end: TurnEnd };

export interface Turns {
  turn: Turn;
  /** The latest turns that ended, so that late news of one opens no other. */
  ended: { id: string; at: number }[];
}

/** `startedAt` is the start of the hook that tells it. A row of the transcript has none. */
export type TurnEvent =
  | { type: 'start'; id: string; startedAt?: number }
  /** A `Stop` hook. */
  | { type: 'stop'; id: string; startedAt: number; end: TurnEnd }
  /** A hook whose word is final. */
  | { type: 'end'; id: string; startedAt: number; end: TurnEnd }
  /** The transcript's last row of a turn. */
  | { type: 'recorded'; id?: string; end: TurnEnd }
  | { type: 'became-busy' }
  | { type: 'tick'; restingSince?: number }
  | { type: 'close' };

export type TurnChange =
  { action: 'start'; id: string } | ({ action: 'end'; id: string } & TurnEnd);

type Outcome = [Turn, ...TurnChange[]];
type OpenTurn = Extract<Turn, { id: string }>;

const RESTING: Turn = { phase: 'resting' };
export const NO_TURNS: Turns = { turn: RESTING, ended: [] };

function finish(turn: OpenTurn): TurnChange {
  const end: TurnEnd = turn.phase === 'running' ? { ending: 'stopped' } : turn.end;
  return { action: 'end', id: turn.id, ...end };
}

function stop(id: string, { type, end }: TurnEvent & { end: TurnEnd }, since: number): OpenTurn {
  return { phase: type === 'stop' ? 'stopping' : 'ending', id, since, end };
}

function whileClosed(turn: Turn, event: TurnEvent, now: number): Outcome {
  switch (event.type) {
    case 'start':
      return [
        { phase: 'running', id: event.id, since: now },
        { action: 'start', id: event.id },
      ];
    case 'stop':
    case 'end':
      // Esc also stops things that are no turn. A turn whose start was missed still has an end.
      if (event.end.ending === 'stopped') return [turn];
      return [stop(event.id, event, now), { action: 'start', id: event.id }];
    case 'became-busy':
      return [{ phase: 'busy' }];
    case 'tick':
      return [event.restingSince === undefined ? turn : RESTING];
    default:
      return [turn];
  }
}

function whileOpen(turn: OpenTurn, event: TurnEvent, now: number): Outcome {
  switch (event.type) {
    case 'start': {
      // A prompt that is typed during a turn joins that turn.
      if (turn.phase === 'running' || turn.id === event.id) return [turn];
      const [next, ...changes] = whileClosed(RESTING, event, now);
      return [next, finish(turn), ...changes];
    }
    case 'stop':
    case 'end':
      if (turn.phase !== 'ending') return [stop(turn.id, event, now)];
      return [turn.end.ending === event.end.ending ? { ...turn, end: event.end } : turn];
    case 'recorded':
      if (turn.phase === 'running') return [stop(turn.id, event, now)];
      if (turn.phase === 'ending' || event.end.ending === 'finished')
        return [RESTING, finish(turn)];
      return [stop(turn.id, event, now)];
    case 'tick': {
      const isOver = turn.phase === 'ending';
      const quietSince = Math.max(turn.since, isOver ? turn.since : (event.restingSince ?? now));
      const wait = turn.phase === 'running' ? STOPPED_AFTER_MS : TRANSCRIPT_LAG_MS;
      return now - quietSince >= wait ? [RESTING, finish(turn)] : [turn];
    }
    case 'close':
      return [RESTING, finish(turn)];
    case 'became-busy':
      return [turn];
  }
}

/** A turn that a teammate's message starts has the id of the one before, so the time decides. */
function isLate({ turn, ended }: Turns, event: TurnEvent): boolean {
  if (!('id' in event) || ('id' in turn && turn.id === event.id)) return false;
  const startedAt = ('startedAt' in event && event.startedAt) || Number.NEGATIVE_INFINITY;
  return ended.some(({ id, at }) => id === event.id && startedAt <= at);
}

export function nextTurns(
  turns: Turns,
  event: TurnEvent,
  now: number,
): { turns: Turns; changes: TurnChange[] } {
  if (isLate(turns, event)) return { turns, changes: [] };
  const { turn: before } = turns;
  const [turn, ...changes] =
    'id' in before ? whileOpen(before, event, now) : whileClosed(before, event, now);
  const justEnded = changes.filter(({ action }) => action === 'end');
  const ended = [...turns.ended, ...justEnded.map(({ id }) => ({ id, at: now }))];
  return { turns: { turn, ended: ended.slice(-REMEMBERED_TURNS) }, changes };
}
