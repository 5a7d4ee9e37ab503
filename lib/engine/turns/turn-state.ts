import type { TurnMark } from '@/lib/model/saved-turns';

/** What a server calls a session's latest ended turn, and when it says that the turn ended. */
type Latest = Pick<TurnMark, 'name' | 'endedAt'>;

/** Where a session is between one turn and the next. */
export type TurnState = Pick<TurnMark, 'name' | 'endedAt' | 'concludedAt'> & {
  /** An event has started or ended a turn since the server last named one. */
  hasSteps: boolean;
} & (
    | { phase: 'resting' }
    | { phase: 'working' }
    /** The turn has ended, unless the session carries on within a moment. */
    | { phase: 'ending'; isNamed: boolean }
    /** A whole turn fell between two checks. */
    | { phase: 'missed' }
    /** The turn is over, and the next name that the server gives is that turn's. */
    | { phase: 'unnamed' }
  );

export type TurnEvent =
  | { type: 'step' }
  | { type: 'work' }
  | ({ type: 'rest' } & Latest)
  /** A turn can fail before it is said to have started. */
  | { type: 'fail' }
  /** `isRecent`: it ended since we began to watch the server. */
  | ({ type: 'name'; isRecent: boolean } & Latest)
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
      return wasTurn
        ? { ...known, phase: 'ending', isNamed: false }
        : { ...known, phase: 'resting' };
    }
    case 'fail':
      return { ...known, phase: 'ending', isNamed: false };
    case 'name':
      return named(state, event);
    case 'conclude': {
      const phase = state.phase === 'ending' && !state.isNamed ? 'unnamed' : 'resting';
      return { ...known, concludedAt: event.at, phase };
    }
  }
}

function named(state: TurnState, event: Latest & { isRecent: boolean }): TurnState {
  const { name, endedAt } = event;
  if (state.phase === 'working') return { ...state, name, endedAt };
  const known = { name, endedAt, concludedAt: state.concludedAt, hasSteps: false };
  if (state.phase === 'ending') return { ...known, phase: 'ending', isNamed: true };
  if (state.phase === 'missed') return { ...known, phase: 'missed' };
  // A server that has restarted may give an old turn a new name.
  const isLater = (endedAt ?? Number.POSITIVE_INFINITY) > (state.endedAt ?? 0);
  const isNews = state.name === undefined ? event.isRecent : name !== state.name && isLater;
  return { ...known, phase: state.phase === 'resting' && isNews ? 'missed' : 'resting' };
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
