import type { EventSink } from '@/lib/model/event-sink';
import type { Driver, Read, Update } from './driver';
import type { ServerState } from './server-state';
import type { Streams } from './transport/streams';

export interface HistoryReadsDeps {
  driver: Driver;
  state: ServerState;
  streams: Streams;
  log: EventSink;
  enqueue(read: Read): void;
}

/** Reads the recorded events that a stream missed, or that the log of a watched session lacks. */
export class HistoryReads {
  /** Watched sessions whose history the log may lack. */
  readonly #unfilled: Set<string>;

  constructor(private readonly deps: HistoryReadsDeps) {
    this.#unfilled = new Set(deps.state.watched);
  }

  onWatched(sessionIds: string[]): void {
    for (const sessionId of sessionIds) this.#unfilled.add(sessionId);
  }

  onMissed(sessionId: string): void {
    this.#read(sessionId, async () => this.deps.state.sessions.cursorOf(sessionId));
  }

  /** Call once the streams are planned, since a session's stream may make its read needless. */
  fillLog(): void {
    const { sessions } = this.deps.state;
    for (const sessionId of this.#unfilled)
      if (sessions.all.get(sessionId)?.info) this.#read(sessionId, () => this.#logEnd(sessionId));
    this.#unfilled.clear();
  }

  /** Where the log needs filling from, if it does. */
  async #logEnd(sessionId: string): Promise<number | undefined> {
    const { state, streams, log } = this.deps;
    const cursor = state.sessions.cursorOf(sessionId);
    const logged = await log.lastSeq({ connectionId: state.connectionId, sessionId });
    // Its stream brings whatever follows the cursor.
    return logged >= cursor && streams.has(sessionId) ? undefined : Math.min(logged, cursor);
  }

  #read(sessionId: string, findStart: () => Promise<number | undefined>): void {
    const { driver, enqueue } = this.deps;
    if (!driver.history) return;
    const run = async (): Promise<Update> => {
      const afterSeq = await findStart();
      return (afterSeq !== undefined && (await driver.history?.(sessionId, afterSeq))) || {};
    };
    enqueue({ key: `engine history ${sessionId}`, run });
  }
}
