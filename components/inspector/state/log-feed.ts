import type { Decoders } from '@/lib/inspector/events/decoders';
import { byFirstEvent } from '@/lib/inspector/events/interleaver';
import type { InspectedSession, SessionChunk } from '@/lib/inspector/events/session';
import { bytesOf, type Chunk, orderAt } from '@/lib/model/chunk';
import type { LoggedSession } from '@/lib/storage/event-log/database';
import { gapRows, LogSnapshot } from '@/lib/storage/event-log/reader';
import { type Selector, sessionOf } from './log-sessions';

/** Past this many events, reading them all takes long enough to show the last ones first. */
const PREVIEW_ABOVE = 5_000;
const PREVIEW_EVENTS = 100;
const PREVIEW_SESSIONS = 5;
/** Lets the preview be painted before the long read. A hidden page has no frame to wait for. */
const PAINT_MS = 50;
/** What the log has evicted stays in view, until the panel holds this much more than the log. */
const SPARE_BYTES = 64 * 2 ** 20;
/** While history loads, it is shown anew each time that it has grown tenfold. */
const HELD_BACK_SHARE = 0.9;
const LONG_RECORD_BYTES = 16 * 2 ** 20;
const END_CHUNKS = 8;

export interface FeedListener {
  /** Starts over with these. A preview is followed by the whole. Resolves once they are decoded. */
  show(parts: SessionChunk[], isPreview: boolean): Promise<void>;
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
  #isFirstRead = true;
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
    if (records.reduce((sum, { events }) => sum + events, 0) < PREVIEW_ABOVE) return;
    // Of a session whose history was read, the chunks that were written last are the oldest.
    const latest = records
      .filter(({ filled }) => !filled)
      .sort((a, b) => b.writtenAt - a.writtenAt)
      .slice(0, PREVIEW_SESSIONS);
    const parts: SessionChunk[] = [];
    for (const record of latest) {
      const session = { ...sessionOf(log, record, this.decoders), evicted: 0 };
      for (const chunk of await log.newest(record.key, PREVIEW_EVENTS))
        parts.push({ session, chunk });
    }
    if (!this.#isStopped) void this.listener.show(parts, true);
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
    if (this.#isFirstRead && records.every(({ filled, parentId }) => filled || parentId))
      await this.#showEnd(parts);
    this.#isFirstRead = false;
    if (this.#isStopped) return;
    const earlier = this.#isShown ? this.listener.append(parts) : 0;
    this.#heldBack += earlier;
    // History comes a page at a time, and showing earlier events means decoding all of them again.
    const isFilling = records.some(({ filling }) => filling !== undefined);
    const mayWait = isFilling && this.#heldBack < this.#parts.length * HELD_BACK_SHARE;
    if (this.#isShown && (this.#heldBack === 0 || mayWait)) return;
    void this.listener.show(this.#parts, false);
    this.#heldBack = 0;
    this.#isShown = true;
  }

  /** A long record takes seconds to decode, so its latest turns go first. */
  async #showEnd(parts: SessionChunk[]): Promise<void> {
    if (this.#bytes < LONG_RECORD_BYTES) return;
    await this.listener.show(byFirstEvent(parts).slice(-END_CHUNKS), false);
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
