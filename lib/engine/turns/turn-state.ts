import type { TurnMark } from '@/lib/model/saved-turns';

/** What a server calls a turn that has ended, and when it says that the turn ended. */
type Named = Pick<TurnMark, 'name' | 'endedAt'>;

interface Naming extends Named {
  /** The turn ended since we began to watch the server. */
  isRecent: boolean;
  /** The turn cannot be the last one that events told of. */
  isAnother?: boolean;
}

/** Where a session is between one turn and the next. `name` is that of the last turn accounted for. */
export type TurnState = Pick<TurnMark, 'name' | 'endedAt' | 'concludedAt'> & {
  /** An event has started or ended a turn since the server last named one. */
  hasSteps: boolean;
} & (
    | { phase: 'resting' }
    | { phase: 'working' }
    /** The turn has ended, unless the session carries on within a moment. */
    | { phase: 'ending'; turn?: Named }
    /** A whole turn fell between two checks. */
    | { phase: 'missed'; turn: Named }
    /** The turn is over, and the next name that the server gives is that turn's. */
    | { phase: 'unnamed' }
  );

export type TurnEvent =
  | { type: 'step' }
  | { type: 'work' }
  | ({ type: 'rest' } & Named)
  /** A turn can fail before it is said to have started. */
  | { type: 'fail' }
  | ({ type: 'name' } & Naming)
  | { type: 'conclude'; at: number };

/** The one way that a `TurnState` changes. Each turn reaches `ending` or `missed` once. */
export function nextTurnState(state: TurnState, event: TurnEvent): TurnState {
  const { name, endedAt, concludedAt, hasSteps } = state;
  const known = { name, endedAt, concludedAt, hasSteps };
  switch (event.type) {
    case 'step':
      return { ...state, hasSteps: true };
    case 'work':
      return { ...known, phase: 'working' };
    case 'rest': {
      if (state.phase !== 'working') return state;
      // A compaction or the person's own shell command keeps a session busy without a turn.
      const wasTurn = isSurelyTurn(state) || event.name !== name || event.endedAt !== endedAt;
      return wasTurn ? { ...known, phase: 'ending' } : { ...known, phase: 'resting' };
    }
    case 'fail':
      return { ...known, phase: 'ending' };
    case 'name':
      return named(state, event);
    case 'conclude': {
      const turn = 'turn' in state ? state.turn : undefined;
      return { ...known, ...turn, concludedAt: event.at, phase: turn ? 'resting' : 'unnamed' };
    }
  }
}

function named(state: TurnState, { isRecent, isAnother, ...event }: Naming): TurnState {
  const turn = { name: event.name, endedAt: event.endedAt };
  const { name, endedAt, concludedAt } = state;
  const known = { name, endedAt, concludedAt, hasSteps: false };
  // A server that has restarted may give an old turn a new name, but not a new time.
  const hasOldTime = endedAt !== undefined && turn.endedAt === endedAt;
  switch (state.phase) {
    case 'working':
      return { ...state, ...turn };
    case 'unnamed':
      return isAnother
        ? { ...known, phase: 'missed', turn }
        : { ...known, ...turn, phase: 'resting' };
    case 'missed':
      return { ...known, phase: 'missed', turn };
    case 'ending': {
      // A stream that is behind the list ends a turn that has been concluded already.
      const isOld =
        endedAt !== undefined && turn.name === name && (turn.endedAt ?? endedAt) === endedAt;
      return isOld ? { ...known, phase: 'resting' } : { ...known, phase: 'ending', turn };
    }
    case 'resting': {
      const isNews = name === undefined ? isRecent : turn.name !== name && !hasOldTime;
      if (isNews) return { ...known, phase: 'missed', turn };
      return { ...known, name: turn.name, endedAt: turn.endedAt ?? endedAt, phase: 'resting' };
    }
  }
}

/** The server's name for the latest turn that has ended, concluded or not. */
export function latestName(state: TurnState): string | undefined {
  return ('turn' in state && state.turn?.name) || state.name;
}

/** Whether a session's work is a turn. Without the server's times, all work has to count as one. */
export function isSurelyTurn({ phase, hasSteps, endedAt }: TurnState): boolean {
  return phase === 'working' && (hasSteps || endedAt === undefined);
}

/** Whether a turn has ended and has yet to be concluded. */
export function hasEnded({ phase }: TurnState): boolean {
  return phase === 'ending' || phase === 'missed';
}

export function isAtRest({ phase }: TurnState): boolean {
  return phase === 'resting' || phase === 'unnamed';
}

export function markOf({ name, endedAt, concludedAt, phase }: TurnState, at: number): TurnMark {
  return { name, endedAt, concludedAt, awaitsName: phase === 'unnamed' || undefined, at };
}

export function turnStateOf(mark?: TurnMark): TurnState {
  const { name, endedAt, concludedAt, awaitsName } = mark ?? {};
  return { name, endedAt, concludedAt, hasSteps: false, phase: awaitsName ? 'unnamed' : 'resting' };
}
