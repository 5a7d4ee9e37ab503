import type { Decoders } from '@/lib/inspector/events/decoders';
import type { InspectedSession, SessionChunk } from '@/lib/inspector/events/session';
import { bytesOf, type Chunk, orderAt } from '@/lib/model/chunk';
import type { LoggedSession } from '@/lib/storage/event-log/database';
import { gapRows, LogSnapshot } from '@/lib/storage/event-log/reader';
import { type Selector, sessionOf } from './log-sessions';

/** Past either of these, reading everything takes long enough to show the last events first. */
const PREVIEW_ABOVE = { events: 5_000, bytes: 16 * 2 ** 20 };
const PREVIEW_EVENTS = 100;
/** Of an agent's record, enough for its latest turns. */
const PREVIEW_RECORD_BYTES = 2 ** 20;
const PREVIEW_SESSIONS = 5;
/** Lets the preview be painted before the long read. A hidden page has no frame to wait for. */
const PAINT_MS = 50;
/** What the log has evicted stays in view, until the panel holds this much more than the log. */
const SPARE_BYTES = 64 * 2 ** 20;
/** While history loads, it is shown anew each time that it has grown tenfold. */
const HELD_BACK_SHARE = 0.9;

/**
 * How much is shown. A stream's `last-events` may begin in mid-message, so only the list of events
 * can use them. A record's `last-turns` are whole messages, which every view can show.
 */
export type Extent = 'last-events' | 'last-turns' | 'whole';

export interface FeedListener {
  /** Starts over with these. The whole follows any less. Resolves once they are decoded. */
  show(parts: SessionChunk[], extent: Extent): Promise<void>;
  /** Adds those that belong at the end, and returns how many do not. */
  append(parts: SessionChunk[]): number;
}

function everWritten({ events, evicted }: LoggedSession): number {
  return events + evicted;
}

function gapOrders(record: LoggedSession): number[] {
  return gapRows(record).map((gap) => orderAt(gap, 0));
}

/** True if events were only added since the last read, and all of those are still held. */
function continues(before: LoggedSession, now: LoggedSession | undefined): boolean {
  if (!now || now.createdAt !== before.createdAt || now.kind !== before.kind) return false;
  if (now.removed !== before.removed || now.evicted < before.evicted) return false;
  const added = everWritten(now) - everWritten(before);
  const gaps = gapOrders(now);
  return added >= 0 && added <= now.events && gapOrders(before).every((gap) => gaps.includes(gap));
}

/** Reads some sessions from the log: everything at first, then what is new. */
export class LogFeed {
  /** Each session with its record as of the last read. */
  readonly #held = new Map<string, { session: InspectedSession; record: LoggedSession }>();
  #parts: SessionChunk[] = [];
  /** How many of the parts belong before those on screen, and are not shown yet. */
  #heldBack = 0;
  #bytes = 0;
  #reading?: Promise<void>;
  #isOutdated = false;
  #isShown = false;
  #isStopped = false;

  constructor(
    private readonly select: Selector,
    private readonly decoders: Decoders,
    private readonly listener: FeedListener,
  ) {}

  pull(): Promise<void> {
    this.#isOutdated = true;
    this.#reading ??= this.#catchUp();
    return this.#reading;
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #catchUp(): Promise<void> {
    try {
      if (!this.#isShown) await this.#preview();
      while (this.#isOutdated && !this.#isStopped) {
        this.#isOutdated = false;
        await this.#read();
      }
    } catch (error) {
      this.#startOver();
      throw error;
    } finally {
      this.#reading = undefined;
    }
  }

  async #preview(): Promise<void> {
    const log = await LogSnapshot.open();
    const records = this.select([...log.sessions.values()]);
    const isLong = (['events', 'bytes'] as const).some(
      (size) => records.reduce((sum, record) => sum + record[size], 0) >= PREVIEW_ABOVE[size],
    );
    if (!isLong) return;
    const latest = records.sort((a, b) => b.writtenAt - a.writtenAt).slice(0, PREVIEW_SESSIONS);
    const parts: SessionChunk[] = [];
    for (const record of latest) {
      const session = { ...sessionOf(log, record, this.decoders), evicted: 0 };
      const chunks = session.decoder.replaysAgentRecord
        ? await log.end(record.key, PREVIEW_RECORD_BYTES)
        : await log.newest(record.key, PREVIEW_EVENTS);
      for (const chunk of chunks) parts.push({ session, chunk });
    }
    if (this.#isStopped) return;
    const areRecords = parts.every(({ session }) => session.decoder.replaysAgentRecord);
    await this.listener.show(parts, areRecords ? 'last-turns' : 'last-events');
    await new Promise((resolve) => setTimeout(resolve, PAINT_MS));
  }

  async #read(): Promise<void> {
    const log = await LogSnapshot.open();
    const records = this.select([...log.sessions.values()]);
    const logged = records.reduce((sum, { bytes }) => sum + bytes, 0);
    const isWhole = [...this.#held].every(([key, held]) =>
      continues(held.record, log.sessions.get(key)),
    );
    if (!isWhole || this.#bytes > logged + SPARE_BYTES) this.#startOver();

    const parts: SessionChunk[] = [];
    for (const record of records) {
      const held = this.#held.get(record.key);
      const fresh = sessionOf(log, record, this.decoders);
      const session = held
        ? Object.assign(held.session, fresh, { evicted: held.session.evicted })
        : fresh;
      this.#held.set(record.key, { session, record });
      for await (const chunk of this.#newChunks(log, record, held?.record)) {
        if (this.#isStopped) return;
        this.#bytes += bytesOf(chunk);
        parts.push({ session, chunk });
      }
    }
    if (this.#isStopped) return;
    for (const part of parts) this.#parts.push(part);
    const earlier = this.#isShown ? this.listener.append(parts) : 0;
    this.#heldBack += earlier;
    // History comes a page at a time, and showing earlier events means decoding all of them again.
    const isFilling = records.some(({ filling }) => filling !== undefined);
    const mayWait = isFilling && this.#heldBack < this.#parts.length * HELD_BACK_SHARE;
    if (this.#isShown && (this.#heldBack === 0 || mayWait)) return;
    void this.listener.show(this.#parts, 'whole');
    this.#heldBack = 0;
    this.#isShown = true;
  }

  async *#newChunks(
    log: LogSnapshot,
    record: LoggedSession,
    before: LoggedSession | undefined,
  ): AsyncGenerator<Chunk> {
    const shownGaps = before ? gapOrders(before) : [];
    yield* gapRows(record).filter((gap) => !shownGaps.includes(orderAt(gap, 0)));
    if (before) yield* await log.newest(record.key, everWritten(record) - everWritten(before));
    else for await (const { chunk } of log.chunks(record.key)) yield chunk;
  }

  #startOver(): void {
    this.#held.clear();
    this.#parts = [];
    this.#bytes = 0;
    this.#isShown = false;
  }
}
