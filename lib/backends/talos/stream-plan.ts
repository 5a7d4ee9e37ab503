import { STREAMS_PER_ORIGIN, StreamSlots } from '@/lib/stream/slots';
import { isRunning } from './api';
import type { History } from './history';
import type { TrackedSession } from './tracked-session';
import type { Run, Workflows } from './workflows';

/** The list can show a turn as ended while its last events are still on their way. */
const DRAIN_MS = 2_000;

/** Decides which sessions and workflow runs get one of the few streams. */
export class StreamPlan {
  readonly #slots: StreamSlots;
  #starters = new Map<string, (signal: AbortSignal) => Promise<void>>();

  constructor(
    private readonly history: History,
    private readonly workflows: Workflows,
    signal: AbortSignal,
  ) {
    this.#slots = new StreamSlots((key, slot) => void this.#starters.get(key)?.(slot), signal);
  }

  /** The session's next stream starts afresh, with a replay. */
  restart(session: TrackedSession): void {
    this.#slots.release(`session ${session.id}`);
  }

  closeAll(): void {
    this.#slots.assign([]);
  }

  assign(sessions: TrackedSession[], inspected: string[]): void {
    this.#starters = new Map();
    const ofSession = (session: TrackedSession): string => {
      const key = `session ${session.id}`;
      this.#starters.set(key, (signal) =>
        this.history.stream(session, inspected.includes(session.id), signal),
      );
      return key;
    };
    const ofRun = (run: Run): string => {
      const key = `run ${run.id}`;
      this.#starters.set(key, (signal) => this.workflows.stream(run, signal));
      return key;
    };
    const where = (test: (session: TrackedSession) => boolean): string[] =>
      sessions.filter(test).map(ofSession);
    const runs = this.workflows.streamable(inspected);

    this.#slots.assign([
      // One slot always stays within reach of a request that has to be read.
      where(({ id }) => inspected.includes(id)).slice(0, STREAMS_PER_ORIGIN - 1),
      where((session) => session.awaitsReplay().length > 0),
      runs.filter(({ sessionId }) => inspected.includes(sessionId)).map(ofRun),
      // One at a time, so that forty waiting sessions do not keep pushing running ones out.
      where(({ wantsContext, row }) => wantsContext && isRunning(row)).slice(0, 1),
      runs.slice(0, 1).map(ofRun),
      where((session) => isRunning(session.row) || isDraining(session)),
      runs.map(ofRun),
    ]);
  }
}

function isDraining({ live, digest }: TrackedSession): boolean {
  return live && digest.inTurn === true && Date.now() - (digest.heardAt ?? 0) < DRAIN_MS;
}
