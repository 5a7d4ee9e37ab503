import { type Chunk, ChunkBuilder, eventAt, lengthOf, orderAt } from '@/lib/model/chunk';
import type { DecodedEvent } from '@/lib/model/decoder';
import type { RecordPage, RecordSource } from '@/lib/model/event-sink';
import {
  cutToLimit,
  type GapCause,
  gapEvent,
  type LoggedEvent,
  readableData,
} from '@/lib/model/logged-event';
import { chunksOf, type LoggedSession, type LogTransaction, openLog } from './database';
import { keysOf, type ReadEvent, RecordMerge } from './record-merge';
import { SecretFilter } from './secret-filter';
import { addChunks, removeGap } from './store-batch';

/** In the log's orders, which are microseconds. An event is heard this close to its recording. */
const OVERLAP = 60e6;
/** How long after a page its events may still arrive live. */
const ECHO_MS = 10_000;
/** How many events before a result its call is looked for, past the start of its page. */
const MAX_HELD = 200;

export interface FillDeps {
  key: string;
  newRecord(): LoggedSession;
  /** An order after that of every event so far. */
  nextOrder(): number;
  stored(): Promise<void>;
  /** What the log may hold, or 0 while it is off. */
  maxBytes(): number;
  write(work: (tx: LogTransaction) => Promise<number>): Promise<void>;
}

/**
 * Adds to one session's log what it lacks of the agent's own record, latest page first, and takes
 * away the gaps that this fills. Where it stops short, it leaves a gap with the cause.
 */
export class HistoryFill {
  #echoes = { keys: new Set<string>(), until: 0 };
  /** The session in the log, as it was when this read first changed it. */
  #first?: LoggedSession;

  constructor(
    private readonly source: RecordSource,
    private readonly deps: FillDeps,
  ) {}

  /** True for a live event that the first page has brought already. */
  isEcho(event: LoggedEvent): boolean {
    if (Date.now() > this.#echoes.until) return false;
    const keys = keysOf(this.#decodeLive(event));
    return keys.length > 0 && keys.every((key) => this.#echoes.keys.has(key));
  }

  async run(): Promise<void> {
    const startedAt = this.deps.nextOrder();
    const { filled, filling } = (await (await openLog()).get('sessions', this.deps.key)) ?? {};
    const merge = new RecordMerge(filled?.order ?? 0);
    let stop: GapCause | undefined;
    try {
      stop = await this.#readPages(merge, startedAt, filled);
    } catch (error) {
      console.warn('The history of a session could not be read.', error);
      stop = this.source.isWanted() ? 'unreadable' : 'unread';
    }
    // An earlier worker was stopped in mid-read, and the server no longer has the record.
    if (filling !== undefined && !this.#first) stop ??= 'unread';
    if (stop) await this.#markStop(stop, merge, startedAt);
  }

  /** Returns why it stopped before the start of the record, if it did. */
  async #readPages(
    merge: RecordMerge,
    startedAt: number,
    filled: LoggedSession['filled'],
  ): Promise<GapCause | undefined> {
    const after = filled?.position ?? 0;
    let page = await this.source.read({ after });
    if (!page) return undefined;
    const end = page.to;
    let entries = this.#entriesOf(page);
    const keys = new Set(entries.flatMap(({ meaning }) => keysOf(meaning)));
    this.#echoes = { keys, until: Date.now() + ECHO_MS };
    await this.deps.stored();
    await this.#change((tx, session) => this.#closeOpenGap(tx, session, startedAt));
    await this.#learn(merge, (filled?.order ?? 0) - OVERLAP);
    // An empty record of a session that has worked was deleted or never saved, and fills no gap.
    if (end === 0 && (after > 0 || merge.hasHeardWork)) return undefined;
    merge.reached = this.deps.nextOrder() - 0.5;
    // A record that is shorter than it was has been written anew, and is read from its start.
    const start = end < after ? 0 : after;

    let held: ReadEvent[] = [];
    for (;;) {
      const isWhole = page.from <= start;
      const ready = [...entries, ...held];
      // A result whose call is on an earlier page waits for it: the call tells if it is secret.
      const lastOrphan = removeSecrets(ready).slice(0, MAX_HELD).lastIndexOf(true);
      held = isWhole ? [] : ready.splice(0, lastOrphan + 1);
      for (const { event } of ready) cutToLimit(event);
      const placed = merge.place(ready);
      const share = (end - page.from) / (end - start);
      const filledNow = isWhole ? { position: end, order: startedAt } : undefined;
      const hasRoom = await this.#store(merge, placed, {
        filled: filledNow,
        filling: isWhole ? undefined : share,
      });
      if (isWhole) return undefined;
      if (!this.source.isWanted() || this.deps.maxBytes() === 0) return 'unread';
      if (!hasRoom) return 'evicted';
      const before: number = page.from;
      page = await this.source.read({ after: start, before });
      if (!page || page.from >= before) return 'unreadable';
      entries = this.#entriesOf(page);
    }
  }

  #entriesOf({ entries }: RecordPage): ReadEvent[] {
    return entries.map(({ position: seq, frame }) => {
      if (!frame) return { event: { ...gapEvent('unreadable'), seq } };
      return { meaning: this.source.decode(frame), event: { ...frame, origin: 'replay', seq } };
    });
  }

  #decodeLive(event: LoggedEvent): DecodedEvent | undefined {
    if (event.origin !== 'live') return undefined;
    return this.source.decode({ ...event, data: readableData(event) });
  }

  /** A gap that no event has followed has no row yet. With one, it is filled like the others. */
  async #closeOpenGap(tx: LogTransaction, session: LoggedSession, order: number): Promise<void> {
    if (session.missed)
      await addChunks(tx, session, chunksFrom([[gapEvent(session.missed), order]]));
    session.missed = undefined;
    session.lastOrder = Math.max(session.lastOrder ?? 0, order);
  }

  /** One transaction for each chunk, so that neither the writer nor a request waits for long. */
  async #learn(merge: RecordMerge, since: number): Promise<void> {
    const log = await openLog();
    for (let chunkId = 0; ; ) {
      const chunks = log.transaction('chunks').store;
      const cursor = await chunks.openCursor(chunksOf(this.deps.key, chunkId));
      if (!cursor) return;
      const { key, value: chunk } = cursor;
      [, chunkId] = key;
      for (let at = 0; at < lengthOf(chunk); at++) {
        const order = orderAt(chunk, at);
        if (order <= since) continue;
        const event = eventAt(chunk, at);
        merge.learn({ event, meaning: this.#decodeLive(event) }, order, chunkId);
      }
    }
  }

  /** Returns whether more history may be added. */
  async #store(
    merge: RecordMerge,
    placed: [LoggedEvent, number][],
    { filled, filling }: Pick<LoggedSession, 'filled' | 'filling'>,
  ): Promise<boolean> {
    let hasRoom = false;
    await this.#change(async (tx, session) => {
      for (const gap of merge.takeFilledGaps(filled !== undefined))
        await removeGap(tx, session, gap);
      await addChunks(tx, session, chunksFrom(placed));
      session.filling = filling;
      // What was evicted meanwhile may have been this very history.
      if (filled && session.evicted === this.#first?.evicted)
        Object.assign(session, { filled, evicted: 0 });
      // Looking at one long session must not cost all the others their events.
      const all = await tx.objectStore('sessions').getAll();
      const used = all.reduce((sum, { bytes }) => sum + bytes, 0);
      hasRoom = used < this.deps.maxBytes() * 0.95 || session.bytes < this.deps.maxBytes() / 2;
    });
    return hasRoom;
  }

  #markStop(cause: GapCause, merge: RecordMerge, startedAt: number): Promise<void> {
    const order = Math.min(merge.reached - 0.25, startedAt);
    return this.#change(async (tx, session) => {
      await addChunks(tx, session, chunksFrom([[gapEvent(cause), order]]));
      session.filling = undefined;
    });
  }

  #change(work: (tx: LogTransaction, session: LoggedSession) => Promise<void>): Promise<void> {
    return this.deps.write(async (tx) => {
      const stored = await tx.objectStore('sessions').get(this.deps.key);
      // The person cleared the log meanwhile.
      if (this.#first && this.#first.createdAt !== stored?.createdAt) return 0;
      const session = { ...(stored ?? this.deps.newRecord()), writtenAt: Date.now() };
      this.#first ??= { ...session };
      const { bytes } = session;
      await work(tx, session);
      await tx.objectStore('sessions').put(session);
      return session.bytes - bytes;
    });
  }
}

/** Changes the events. Returns, for each, whether it is the result of a call that is not among them. */
function removeSecrets(entries: ReadEvent[]): boolean[] {
  const secrets = new SecretFilter();
  return entries.map(({ event, meaning }) => {
    const isOrphan = secrets.lacksCall(meaning?.steps);
    event.data = secrets.clean(event.data, meaning?.steps);
    return isOrphan;
  });
}

function chunksFrom(placed: [LoggedEvent, number][]): Chunk[] {
  const builder = new ChunkBuilder();
  for (const [event, order] of placed) builder.add(event, order);
  return builder.take(true);
}
