import type { EventSink } from '@/lib/model/event-sink';
import { sessionKey } from '@/lib/model/inbox';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { SessionRef } from '@/lib/model/session';
import type { LogSettings } from '@/lib/model/settings';
import { announceChange, type LogTransaction, openLog, STORES } from './database';
import { evict } from './evict';
import { wholeUpTo } from './holes';
import { type Batch, storeBatch } from './store-batch';

export const MAX_EVENT_CHARACTERS = 2 ** 20;
/** Writing waits for a lull, so that a request behind a burst reaches the badge first. */
const LULL_MS = 100;
const MAX_WAIT_MS = 1_000;
/** Events that come faster than this many in a lull's time are a burst. */
const BURST_EVENTS = 2_000;
/** Past this, a disk that does not keep up costs events rather than memory. */
const MAX_BUFFERED_CHARACTERS = 128 * 2 ** 20;
const EVICT_EVERY_MS = 3_600_000;

type Names = Parameters<EventSink['label']>[1];

export class LogWriter implements EventSink {
  /** By connection, then by session: building one key for each event would cost too much. */
  readonly #batches = new Map<string, Map<string, Batch>>();
  /** A new session's first events come before its label, and need their decoder at once. */
  readonly #servers = new Map<string, Omit<Names, 'title'>>();
  readonly #due = new Set<Batch>();
  #settings?: LogSettings;
  #next?: Promise<void>;
  #writing: Promise<void> = Promise.resolve();
  #buffered = 0;
  #order = 0;
  #evictedAt = 0;
  #bytesSinceEviction = 0;

  configure(settings: LogSettings): void {
    this.#settings = settings;
    this.#evictedAt = 0;
    this.#schedule();
  }

  append(connectionId: string, sessionId: string, event: LoggedEvent): void {
    const batch = this.#batchOf(connectionId, sessionId);
    if (!this.#settings?.enabled) {
      batch.previousSeq = undefined;
      return;
    }
    if (event.data.length > MAX_EVENT_CHARACTERS) {
      event.cutFrom = event.data.length;
      event.data = event.data.slice(0, MAX_EVENT_CHARACTERS);
    }
    if (!this.#next) this.#schedule();
    this.#due.add(batch);
    if (this.#buffered > MAX_BUFFERED_CHARACTERS) return void batch.lost++;
    this.#buffered += event.data.length;
    batch.events.push(event);
    batch.orders.push(++this.#order);
  }

  label({ connectionId, sessionId }: SessionRef, names: Names): void {
    const batch = this.#batchOf(connectionId, sessionId);
    const renamed = batch.names.title !== names.title || batch.names.server !== names.server;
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

  #batchOf(connectionId: string, sessionId: string): Batch {
    const known = this.#batches.get(connectionId)?.get(sessionId);
    if (known) return known;
    const key = sessionKey({ connectionId, sessionId });
    const batch = {
      names: { ...this.#servers.get(connectionId), key, connectionId, sessionId },
      events: [],
      orders: [],
      lost: 0,
    };
    const ofConnection = this.#batches.get(connectionId) ?? new Map<string, Batch>();
    this.#batches.set(connectionId, ofConnection.set(sessionId, batch));
    return batch;
  }

  #schedule(): void {
    if (this.#next) return;
    // Microseconds, so that the order carries on across workers without being stored.
    this.#order = Math.max(this.#order, Date.now() * 1000);
    this.#next = Promise.all([this.#writing, this.#lull()]).then(() => {
      this.#next = undefined;
      this.#writing = this.#write();
      return this.#writing;
    });
  }

  async #lull(): Promise<void> {
    const giveUpAt = Date.now() + MAX_WAIT_MS;
    let before: number;
    do {
      before = this.#order;
      await new Promise((resolve) => setTimeout(resolve, LULL_MS));
    } while (this.#order - before > BURST_EVENTS && Date.now() < giveUpAt);
  }

  async #write(): Promise<void> {
    const due = [...this.#due].map((batch) => {
      const taken = { ...batch };
      const last = taken.events.findLast(({ seq }) => seq !== undefined);
      const previousSeq = taken.lost > 0 ? undefined : (last?.seq ?? taken.previousSeq);
      Object.assign(batch, { events: [], orders: [], lost: 0, hasRecord: true, previousSeq });
      return [batch, taken] as const;
    });
    this.#due.clear();
    this.#buffered = 0;
    try {
      await this.#transact(async (tx) => {
        for (const [, taken] of due) this.#bytesSinceEviction += await storeBatch(tx, taken);
        await this.#keepBounds(tx);
      });
    } catch (error) {
      // A full disk, most likely. The panel says how many events are missing.
      console.warn('The event log could not be written.', error);
      for (const [batch, taken] of due) batch.lost += taken.events.length + taken.lost;
    }
  }

  async #transact(work: (tx: LogTransaction) => Promise<void>): Promise<void> {
    const tx = (await openLog()).transaction(STORES, 'readwrite', { durability: 'relaxed' });
    // A failure that the database did not cause must not leave half a write behind.
    const working = work(tx).catch((error: unknown) => {
      if (!tx.error) tx.abort();
      throw error;
    });
    await Promise.all([working, tx.done]);
    announceChange();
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
