import { type Decoders, decoderOf } from '@/lib/inspector/decoders';
import { MAX_EVENTS, type Part, type Source } from '@/lib/inspector/event-table';
import { lengthOf } from '@/lib/model/chunk';
import type { LoggedSession } from '@/lib/storage/event-log/database';
import { loggedSessions, readLog, readNewest } from '@/lib/storage/event-log/reader';

/** Past this many events, reading them all takes long enough to show the last ones first. */
const PREVIEW_ABOVE = 5_000;
const PREVIEW_EVENTS = 100;
const PREVIEW_SESSIONS = 5;
/** Lets the preview be painted before the long read. A hidden page has no frame to wait for. */
const PAINT_MS = 50;
/** What the log has evicted stays in view, until the panel holds this much more than the log. */
const SPARE_CHARACTERS = 64 * 2 ** 20;

export interface FeedListener {
  /** Starts over with these. A preview is followed by the whole. */
  show(parts: Part[], isPreview: boolean): void;
  /** Returns false if they do not belong at the end. */
  append(parts: Part[]): boolean;
}

interface Held {
  source: Source;
  events: number;
}

/** Reads one session, or all, from the log: everything at first, then what is new. */
export class LogFeed {
  readonly #stop = new AbortController();
  readonly #held = new Map<string, Held>();
  #parts: Part[] = [];
  #receipt = 0;
  #characters = 0;
  #reading?: Promise<void>;
  #outdated = false;
  #shown = false;

  /** An empty `key` stands for every session. */
  constructor(
    private readonly key: string,
    private readonly decoders: Decoders,
    private readonly listener: FeedListener,
  ) {}

  pull(): Promise<void> {
    this.#outdated = true;
    this.#reading ??= this.#catchUp().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  stop(): void {
    this.#stop.abort();
  }

  async #catchUp(): Promise<void> {
    if (!this.#shown) await this.#preview();
    while (this.#outdated && !this.#stop.signal.aborted) {
      this.#outdated = false;
      await this.#read();
    }
  }

  async #preview(): Promise<void> {
    const records = (await loggedSessions()).filter((record) => this.#covers(record));
    if (records.reduce((sum, { events }) => sum + events, 0) < PREVIEW_ABOVE) return;
    const latest = records.sort((a, b) => b.writtenAt - a.writtenAt).slice(0, PREVIEW_SESSIONS);
    const parts = await Promise.all(
      latest.map(async (record) => {
        const source = this.#sourceOf(record);
        return (await readNewest(record.key, PREVIEW_EVENTS)).map((chunk) => ({ source, chunk }));
      }),
    );
    if (!this.#stop.signal.aborted) this.listener.show(parts.flat(), true);
    await new Promise((resolve) => setTimeout(resolve, PAINT_MS));
  }

  async #read(): Promise<void> {
    const { signal } = this.#stop;
    const { sessions, chunks } = await readLog((each) => this.#isNews(each), this.#receipt, signal);
    if (signal.aborted) return;
    const records = new Map(sessions.map((record) => [record.key, record]));
    const total = chunks.reduce((sum, { chunk }) => sum + lengthOf(chunk), this.#events());
    // Some room is left, or the next event would start all this again.
    let excess = !this.#shown && total > MAX_EVENTS ? total - MAX_EVENTS * 0.9 : 0;
    const parts: Part[] = [];
    for (const { session, receipt, chunk } of chunks) {
      const record = records.get(session);
      this.#receipt = receipt;
      if (excess > 0 || !record) {
        excess -= lengthOf(chunk);
        continue;
      }
      const held = this.#held.get(session) ?? { source: this.#sourceOf(record), events: 0 };
      this.#held.set(session, held);
      held.events += lengthOf(chunk);
      this.#characters += chunk.text.length;
      parts.push({ source: held.source, chunk });
    }

    const logged = sessions.reduce((sum, { bytes }) => sum + bytes, 0);
    const overflows = this.#events() > MAX_EVENTS || this.#characters > logged + SPARE_CHARACTERS;
    if (overflows || !this.#agreesWith(records)) return this.#startOver();
    this.#parts = this.#parts.concat(parts);
    if (!this.#shown || !this.listener.append(parts)) this.listener.show(this.#parts, false);
    this.#shown = true;
  }

  /** Brings the sources up to date. False if they must be read again, as after a clearing. */
  #agreesWith(records: Map<string, LoggedSession>): boolean {
    return [...this.#held].every(([key, { source, events }]) => {
      const record = records.get(key);
      const evicted = record ? record.events + record.evicted - events : -1;
      if (!record || evicted < source.evicted || record.kind !== source.kind) return false;
      Object.assign(source, { evicted, title: record.title, lost: record.lost });
      return true;
    });
  }

  #startOver(): void {
    this.#held.clear();
    [this.#parts, this.#receipt, this.#characters] = [[], 0, 0];
    [this.#shown, this.#outdated] = [false, true];
  }

  #events(): number {
    return [...this.#held.values()].reduce((sum, { events }) => sum + events, 0);
  }

  #covers({ key }: LoggedSession): boolean {
    return !this.key || key === this.key;
  }

  #isNews(record: LoggedSession): boolean {
    const held = this.#held.get(record.key);
    const known = held ? held.events + held.source.evicted : 0;
    return this.#covers(record) && record.events + record.evicted !== known;
  }

  #sourceOf({ key, kind, title, lost }: LoggedSession): Source {
    return { key, kind, title, lost, evicted: 0, decoder: decoderOf(kind, this.decoders) };
  }
}
