import type { Step } from '@/lib/model/decoder';
import type { EventSink, RecordSource, SessionLabel } from '@/lib/model/event-sink';
import { sessionKey } from '@/lib/model/inbox';
import {
  cutToLimit,
  type GapCause,
  gapEvent,
  isGap,
  type LoggedEvent,
} from '@/lib/model/logged-event';
import type { SessionRef } from '@/lib/model/session';
import type { LogSettings } from '@/lib/model/settings';
import { announceChange, type LogTransaction, openLog, STORES } from './database';
import { evict } from './evict';
import { wholeUpTo } from './gaps';
import { HistoryFill } from './history-fill';
import { SecretFilter } from './secret-filter';
import { type Batch, newRecord, storeBatch } from './store-batch';
import { readUnstored, saveUnstored } from './unstored';

/** Writing waits for a quiet moment, so that a request behind a burst reaches the badge first. */
const QUIET_MS = 100;
const MAX_WAIT_MS = 3_000;
/** Events that come faster than this many in `QUIET_MS` are a burst. */
const BURST_EVENTS = 2_000;
/** Past this, a disk that does not keep up costs events rather than memory. */
const MAX_BUFFERED_CHARACTERS = 128 * 2 ** 20;
const EVICT_EVERY_MS = 3_600_000;

interface SessionBuffer extends Batch {
  secrets: SecretFilter;
  /** Why its latest event was not kept. */
  missing?: GapCause;
  /** The latest read of the agent's own record, and when all such reads are done. */
  fill?: HistoryFill;
  filled?: Promise<void>;
}

export class LogWriter implements EventSink {
  /** By connection, then by session: building one key for each event would cost too much. */
  readonly #batches = new Map<string, Map<string, SessionBuffer>>();
  /** A new session's first events come before its label, and need their decoder at once. */
  readonly #servers = new Map<string, Pick<SessionLabel, 'kind' | 'server'>>();
  readonly #due = new Set<SessionBuffer>();
  /** Kept to read them again when the log is switched on. */
  readonly #sources = new Map<SessionBuffer, RecordSource>();
  #settings?: LogSettings;
  #next?: Promise<void>;
  #writing: Promise<void> = this.#restoreLosses();
  #hasFailed = false;
  #buffered = 0;
  #order = 0;
  #appended = 0;
  #evictedAt = 0;
  #bytesSinceEviction = 0;

  configure(settings: LogSettings): void {
    const wasOn = this.#settings?.enabled;
    this.#settings = settings;
    this.#evictedAt = 0;
    this.#schedule();
    if (wasOn) return;
    for (const [{ names }, source] of this.#sources)
      if (source.isWanted()) void this.fill(names, source);
  }

  append(connectionId: string, sessionId: string, event: LoggedEvent, steps?: Step[]): void {
    const batch = this.#batchOf(connectionId, sessionId);
    if (!this.#settings?.enabled) {
      if (!batch.missing) this.#markGap(batch, 'log-off');
      return;
    }
    if (this.#buffered > MAX_BUFFERED_CHARACTERS) {
      if (!batch.missing) this.#markGap(batch, 'full');
      batch.lost++;
      this.#due.add(batch);
      return;
    }
    this.#endGap(batch);
    event.data = batch.secrets.clean(event.data, steps);
    if (!batch.fill?.isEcho(event)) this.#buffer(batch, cutToLimit(event));
  }

  async fill({ connectionId, sessionId }: SessionRef, source: RecordSource): Promise<void> {
    const batch = this.#batchOf(connectionId, sessionId);
    this.#sources.set(batch, source);
    if (!this.#settings?.enabled) return;
    this.#endGap(batch);
    const fill = new HistoryFill(source, {
      key: batch.names.key,
      newRecord: () => newRecord(batch),
      nextOrder: () => this.#advanceOrder(),
      stored: () => this.stored(),
      maxBytes: () => (this.#settings?.enabled ? this.#settings.maxMegabytes * 2 ** 20 : 0),
      write: async (work) => {
        await this.#transact(async (tx) => {
          this.#bytesSinceEviction += await work(tx);
          await this.#keepBounds(tx);
        });
        batch.hasRecord = true;
        announceChange();
      },
    });
    batch.filled = Promise.resolve(batch.filled)
      .then(() => {
        batch.fill = fill;
        return fill.run();
      })
      .catch((error) => console.warn('The event log could not be written.', error));
    await batch.filled;
  }

  label({ connectionId, sessionId }: SessionRef, names: SessionLabel): void {
    const batch = this.#batchOf(connectionId, sessionId);
    const { title, server, parentId } = batch.names;
    const renamed = title !== names.title || server !== names.server || parentId !== names.parentId;
    Object.assign(batch.names, names);
    this.#servers.set(connectionId, { kind: names.kind, server: names.server });
    // A session that has no events needs no record.
    if (!renamed || !batch.hasRecord) return;
    this.#due.add(batch);
    this.#schedule();
  }

  async lastSeq(session: SessionRef): Promise<number> {
    await this.stored();
    const read = openLog().then((log) => log.get('sessions', sessionKey(session)));
    const record = await read.catch(() => undefined);
    return record ? wholeUpTo(record) : 0;
  }

  stored(): Promise<void> {
    return this.#next ?? this.#writing;
  }

  #buffer(batch: SessionBuffer, event: LoggedEvent): void {
    if (!this.#next) this.#schedule();
    if (batch.events.length === 0) this.#due.add(batch);
    this.#buffered += event.data.length;
    this.#appended++;
    batch.events.push(event);
    batch.orders.push(++this.#order);
  }

  #markGap(batch: SessionBuffer, cause: GapCause): void {
    batch.missing = cause;
    this.#buffer(batch, gapEvent(cause));
  }

  /** Marks the gap again, since the first mark found no record if the session had no events yet. */
  #endGap(batch: SessionBuffer): void {
    if (batch.missing) this.#markGap(batch, batch.missing);
    batch.missing = undefined;
  }

  /** Microseconds, so that the order carries on across workers without being stored. */
  #advanceOrder(): number {
    this.#order = Math.max(this.#order + 1, Date.now() * 1000);
    return this.#order;
  }

  /** Counts events as lost. The next write that succeeds records it, and none is started for it. */
  #lose(batch: SessionBuffer, events: number): void {
    this.#hasFailed = true;
    batch.lost += events;
    batch.events.unshift(gapEvent('full'));
    batch.orders.unshift(0);
    this.#due.add(batch);
  }

  async #restoreLosses(): Promise<void> {
    for (const { connectionId, sessionId, events } of await readUnstored().catch(() => []))
      this.#lose(this.#batchOf(connectionId, sessionId), events);
  }

  #batchOf(connectionId: string, sessionId: string): SessionBuffer {
    const known = this.#batches.get(connectionId)?.get(sessionId);
    if (known) return known;
    const key = sessionKey({ connectionId, sessionId });
    const batch = {
      names: { ...this.#servers.get(connectionId), key, connectionId, sessionId },
      events: [],
      orders: [],
      lost: 0,
      secrets: new SecretFilter(),
    };
    const ofConnection = this.#batches.get(connectionId) ?? new Map<string, SessionBuffer>();
    this.#batches.set(connectionId, ofConnection.set(sessionId, batch));
    return batch;
  }

  #schedule(): void {
    if (this.#next) return;
    this.#advanceOrder();
    this.#next = Promise.all([this.#writing, this.#quietMoment()]).then(() => {
      this.#next = undefined;
      this.#writing = this.#write();
      return this.#writing;
    });
  }

  async #quietMoment(): Promise<void> {
    const giveUpAt = Date.now() + MAX_WAIT_MS;
    let before: number;
    do {
      before = this.#appended;
      await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    } while (this.#appended - before > BURST_EVENTS && Date.now() < giveUpAt);
  }

  async #write(): Promise<void> {
    const due = [...this.#due].map((batch) => {
      const taken = { ...batch };
      const last = taken.events.findLast((event) => event.seq !== undefined || isGap(event));
      const previousSeq = last ? last.seq : taken.previousSeq;
      Object.assign(batch, { events: [], orders: [], lost: 0, hasRecord: true, previousSeq });
      return [batch, taken] as const;
    });
    this.#due.clear();
    this.#buffered = 0;
    try {
      await this.#transact(async (tx) => {
        // All at once: each takes several round trips, and hundreds of sessions can be due.
        await Promise.all(
          due.map(async ([batch, taken]) => {
            const bytes = await storeBatch(tx, taken);
            batch.hasRecord = bytes !== undefined;
            this.#bytesSinceEviction += bytes ?? 0;
          }),
        );
        await this.#keepBounds(tx);
      });
      if (this.#hasFailed) await this.#reportLosses();
    } catch (error) {
      // A full disk, most likely. The panel says how many events are missing.
      console.warn('The event log could not be written.', error);
      for (const [batch, { events, lost, hasRecord }] of due) {
        batch.hasRecord = hasRecord;
        const total = lost + events.filter((event) => !isGap(event)).length;
        if (total > 0) this.#lose(batch, total);
      }
      await this.#reportLosses();
    }
    announceChange();
  }

  async #reportLosses(): Promise<void> {
    const unstored = [...this.#due].flatMap(({ names: { connectionId, sessionId }, lost }) =>
      lost > 0 ? { connectionId, sessionId, events: lost } : [],
    );
    this.#hasFailed = unstored.length > 0;
    await saveUnstored(unstored).catch(() => {});
  }

  async #transact(work: (tx: LogTransaction) => Promise<void>): Promise<void> {
    const tx = (await openLog()).transaction(STORES, 'readwrite', { durability: 'relaxed' });
    // A failure that the database did not cause must not leave half a write behind.
    const working = work(tx).catch((error: unknown) => {
      if (!tx.error) tx.abort();
      throw error;
    });
    await Promise.all([working, tx.done]);
  }

  /** Eviction reads every session's record, so it leaves room for the writes until the next. */
  async #keepBounds(tx: LogTransaction): Promise<void> {
    if (!this.#settings) return;
    const maxBytes = this.#settings.maxMegabytes * 2 ** 20;
    const room = maxBytes / 100;
    const now = Date.now();
    if (this.#bytesSinceEviction < room && now - this.#evictedAt < EVICT_EVERY_MS) return;
    this.#bytesSinceEviction = 0;
    this.#evictedAt = now;
    await evict(tx, maxBytes - room, now - this.#settings.maxDays * 86_400_000);
  }
}
