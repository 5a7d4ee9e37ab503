import type { Decoder } from '@/lib/model/decoder';
import type { EventSink } from '@/lib/model/event-sink';
import type { Driver, Update } from './driver';
import type { ServerState } from './server-state';
import type { QueuedRead } from './transport/read-queue';
import type { Streams } from './transport/streams';

export interface HistoryReadsDeps {
  driver: Driver;
  decoder: Decoder;
  signal: AbortSignal;
  state: ServerState;
  streams: Streams;
  log: EventSink;
  enqueue(read: QueuedRead): void;
  markGap(sessionId: string): void;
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

  /** A stream that replays nothing has opened, so each watched session may have missed events. */
  onReopened(): void {
    if (this.deps.driver.record) this.onWatched(this.deps.state.watched);
  }

  onMissed(sessionId: string): void {
    this.#read(sessionId, async () => this.deps.state.sessions.cursorOf(sessionId));
  }

  /** Call once the streams are planned, since a session's stream may make its read needless. */
  fillLog(): void {
    const { driver, state } = this.deps;
    for (const sessionId of this.#unfilled) {
      if (driver.record) this.#fillFromRecord(sessionId);
      else if (state.sessions.all.get(sessionId)?.info)
        this.#read(sessionId, () => this.#logEnd(sessionId));
    }
    this.#unfilled.clear();
  }

  /** Waits for the stream, since events between the read and its opening would be in neither. */
  #fillFromRecord(sessionId: string): void {
    const { driver, decoder, signal, state, streams, log, markGap } = this.deps;
    if (!streams.hears(sessionId)) return;
    // Now, so that the read takes the mark away. It would otherwise come with the next event.
    markGap(sessionId);
    void log.fill(
      { connectionId: state.connectionId, sessionId },
      {
        read: async (range) => driver.record?.(sessionId, range),
        decode: (frame) => decoder.decode(frame),
        isWanted: () =>
          !signal.aborted && streams.hears(sessionId) && state.watched.includes(sessionId),
      },
    );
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
