// All that the relay knows of one thread, and one pure function that moves it on.
import type { Ending } from '@/lib/model/session';
import { type AskEffect, type Asks, NO_ASKS, stepAsks } from './asks';
import type { Fact, FactOf } from './fact';
import { type Outbox, stepOutbox } from './outbox';
import { NO_TURNS, stepTurns, type Turns } from './turns';

export interface ThreadState {
  status: FactOf<'status'>['status'];
  turns: Turns;
  asks: Asks;
  outbox: Outbox;
}

export interface Transition {
  state: ThreadState;
  /** The facts that had not been told before. */
  news: Fact[];
  effects: AskEffect[];
}

export const NEW_THREAD: ThreadState = {
  status: 'idle',
  turns: NO_TURNS,
  asks: NO_ASKS,
  outbox: [],
};

/** Codex says that it waits for a person, and no card stands for that. */
export function waitsUnseen({ status, asks }: ThreadState): boolean {
  return (
    status === 'waiting' && !asks.open.some(({ kind }) => kind === 'request' || kind === 'unknown')
  );
}

export function sessionStateOf({ status, turns }: ThreadState): Ending | 'idle' | 'running' {
  return status === 'idle' && turns.current.phase === 'resting' ? turns.ending : 'running';
}

export function step(state: ThreadState, fact: Fact): Transition {
  if (fact.type === 'overdue' && !waitsUnseen(state)) return { state, news: [], effects: [] };
  const [turns, news] = stepTurns(state.turns, fact);
  let { asks } = state;
  const effects: AskEffect[] = [];
  for (const one of news) {
    const [next, more] = stepAsks(asks, one, turns);
    asks = next;
    effects.push(...more);
  }
  const status = fact.type === 'status' ? fact.status : state.status;
  const outbox = stepOutbox(state.outbox, news, turns);
  return { state: { status, turns, asks, outbox }, news, effects };
}
