import type { EndedTurn } from '@/lib/model/inbox';
import { type OutcomeKind, outcomeOf, stillRunningLine } from '@/lib/model/turn-outcome';
import type { IconName } from '../ui/icon';

export interface TurnSummary {
  kind: string;
  icon: IconName;
  /** The one line of its row. */
  gist: string;
}

/** Each has a shape of its own, so that colour is never the only difference. */
const LOOKS: Record<OutcomeKind, Omit<TurnSummary, 'gist'>> = {
  finished: { kind: 'Finished', icon: 'finished' },
  asks: { kind: 'Asks you', icon: 'asks' },
  paused: { kind: 'Paused', icon: 'paused' },
  failed: { kind: 'Failed', icon: 'failed' },
  interrupted: { kind: 'Interrupted', icon: 'failed' },
};

export function summarizeTurn(turn: EndedTurn): TurnSummary {
  const { kind, line } = outcomeOf(turn);
  return { ...LOOKS[kind], gist: kind === 'paused' ? stillRunningLine(turn) : line };
}
