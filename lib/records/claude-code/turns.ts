import type { Ending } from '@/lib/model/session';
import { type RecordEvent, turnEvent } from '../record';

type State =
  /** Reading began in mid-file, so a turn may be under way. */
  | { phase: 'unknown' }
  /** `answeredAt` is when the model last ended its reply, if nothing has followed. */
  | { phase: 'open'; id?: string; answeredAt?: number }
  /** `nextId` is of a row that starts a turn only if the model then replies, as to a skill. */
  | { phase: 'ended'; id?: string; nextId?: string };

/** Finds where a transcript's turns start and end. A turn's id is its prompt's `promptId`. */
export class Turns {
  #state: State = { phase: 'unknown' };

  /** A row that the model always replies to. */
  start(id: string | undefined): RecordEvent[] {
    const state = this.#state;
    if (state.phase === 'open' && state.id === id) return [];
    // A run without a terminal, and an older version, write no row for a turn's end.
    const time = state.phase === 'open' ? state.answeredAt : undefined;
    const ended = time ? this.end('finished').map((event) => ({ ...event, time })) : [];
    this.#state = { phase: 'open', id };
    return [...ended, { type: 'turn-start', ...turnEvent({ id, action: 'start' }) }];
  }

  /** A tool's result. Its `promptId` can be that of a prompt which waits, so it starts nothing. */
  onResult(id: string | undefined): void {
    if (this.#state.phase === 'unknown') this.#state = { phase: 'open', id };
  }

  onHiddenPrompt(id: string | undefined): void {
    const state = this.#state;
    if (state.phase === 'ended' && id !== undefined && id !== state.id) state.nextId = id;
  }

  /** The model is asked, or replies. */
  onWork(answeredAt?: number): RecordEvent[] {
    const before = this.#state;
    const started = before.phase === 'ended' && before.nextId ? this.start(before.nextId) : [];
    if (this.#state.phase === 'open') this.#state.answeredAt = answeredAt;
    return started;
  }

  end(ending: Ending, output?: string): RecordEvent[] {
    const state = this.#state;
    if (state.phase === 'ended') return [];
    const id = state.phase === 'open' ? state.id : undefined;
    this.#state = { phase: 'ended', id };
    return [{ type: 'turn-end', ...turnEvent({ id, action: 'end', ending, output }) }];
  }
}
