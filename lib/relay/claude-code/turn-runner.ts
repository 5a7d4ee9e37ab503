import {
  NO_TURNS,
  nextTurns,
  type Turn,
  type TurnChange,
  type TurnEvent,
  type Turns,
} from './turn';

const TICK_MS = 50;

interface TurnListener {
  /** Reads the transcript now, so that a turn's end follows its last rows. */
  beforeTick(): void;
  onChange(change: TurnChange): void;
  /** Comes after the changes that led to it. */
  onPhase(turn: Turn, before: Turn): void;
}

/** Runs one agent's turn machine on the real clock. */
export class TurnRunner {
  private turns: Turns = NO_TURNS;
  private restingSince?: number;
  private timer?: NodeJS.Timeout;

  constructor(private readonly listener: TurnListener) {}

  get turn(): Turn {
    return this.turns.turn;
  }

  /** Whether the status file shows the terminal at rest. */
  setResting(isResting: boolean): void {
    this.restingSince = isResting ? (this.restingSince ?? performance.now()) : undefined;
    this.schedule();
  }

  apply(event: TurnEvent): void {
    const before = this.turn;
    const { turns, changes } = nextTurns(this.turns, event, performance.now());
    this.turns = turns;
    for (const change of changes) this.listener.onChange(change);
    if (this.turn.phase !== before.phase) this.listener.onPhase(this.turn, before);
    this.schedule();
  }

  private schedule(): void {
    const { phase } = this.turn;
    const isDue = phase === 'ending' || (phase !== 'resting' && this.restingSince !== undefined);
    if (!isDue || this.timer) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.listener.beforeTick();
      this.apply({ type: 'tick', restingSince: this.restingSince });
    }, TICK_MS).unref();
  }
}
