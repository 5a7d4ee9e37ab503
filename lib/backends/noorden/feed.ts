import type { Host } from '@/lib/model/backend';
import { asString } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import type { AgentRequest } from '@/lib/model/request';
import type { Api, Listed } from './api';
import { type Call, Calls } from './calls';
import { cardFor, decisionOn, requestIdOf } from './cards';
import { type NoordenEvent, readEvent, toolUseIdOf } from './event';
import { advance, type Progress } from './progress';

/** The time that the customer's own backend has to answer a custom tool before a person is asked. */
const GRACE_MS = 5_000;
const MAX_HELD_EVENTS = 10_000;
const MAX_KEYS = 20;

/** What a feed hands to the next worker. */
export interface Saved {
  listed: Listed;
  progress: Progress;
  calls: Call[];
  behind: boolean;
  readAt: number;
  activeAt: number;
}

type Numbered = NoordenEvent & { seq: number };

function isNumbered(event: NoordenEvent | undefined): event is Numbered {
  return event?.seq !== undefined;
}

/** One session's log, taken in order from its history and its stream. */
export class Feed {
  listed: Listed;
  calls: Calls;
  /** These two are replaced only at the end of the log, so that a half-read history never shows. */
  requests: AgentRequest[];
  progress: Progress;
  /** The history must be read before the stream can be taken at its word. */
  behind: boolean;
  /** The list, or the end of a stream, suggests that the history has more. */
  outdated = false;
  streaming = false;
  /** When the last complete read began, and when the session last did something. */
  readAt: number;
  activeAt: number;
  /** The idempotency keys of the latest posted events. */
  keys: string[] = [];
  #taken: Progress;
  #fromStart: boolean;
  #mustRewind = false;
  #skipsNumbers = false;
  #doubted?: Numbered;
  #held: Numbered[] = [];
  #reading?: Promise<void>;
  #graceTimer?: ReturnType<typeof setTimeout>;

  constructor(
    readonly id: string,
    private readonly host: Host,
    private readonly api: Api,
    saved?: Saved,
  ) {
    this.listed = saved?.listed ?? { id };
    this.progress = saved?.progress ?? { cursor: 0 };
    this.calls = new Calls(structuredClone(saved?.calls ?? []), api.config.allowWord);
    this.requests = host.known.filter(({ sessionId }) => sessionId === id);
    this.behind = (saved?.behind ?? true) || this.isBlocked;
    this.readAt = saved?.readAt ?? 0;
    this.activeAt = saved?.activeAt ?? 0;
    this.#taken = this.progress;
    this.#fromStart = this.progress.cursor === 0;
  }

  get cursor(): number {
    return this.#taken.cursor;
  }

  get isTerminated(): boolean {
    return this.progress.terminated === true || this.listed.status === 'terminated';
  }

  get isBlocked(): boolean {
    return this.requests.length > 0 || this.calls.blocking().length > 0;
  }

  save(): Saved {
    const { listed, readAt, activeAt } = this;
    // A call without its start may be long answered, so the next worker must read it all again.
    const lost = this.#mustRewind;
    return {
      listed,
      progress: lost ? { cursor: 0 } : this.#taken,
      calls: lost ? [] : [...this.calls.open.values()].map((call) => ({ ...call })),
      behind: this.behind || this.outdated || this.streaming || this.#reading !== undefined,
      readAt,
      activeAt,
    };
  }

  /** Reads the log to its end, in a read that starts after this call. */
  catchUp(): Promise<void> {
    const reading: Promise<void> = (this.#reading ?? Promise.resolve())
      .catch(() => undefined)
      .then(() => this.#read())
      .finally(() => {
        if (this.#reading === reading) this.#reading = undefined;
        this.#release(true);
      });
    this.#reading = reading;
    return reading;
  }

  /** Catches up unasked. A failure leaves the feed behind, for the next check to report. */
  recover(): void {
    this.catchUp().catch(() => undefined);
  }

  /** Reads the whole log again. */
  rewind(): void {
    this.#mustRewind = true;
    this.behind = true;
    this.recover();
  }

  hear(frame: Frame): void {
    const event = readEvent(frame);
    if (!isNumbered(event)) {
      this.host.log(this.id, { ...frame, origin: 'live', at: Date.now() });
      return;
    }
    // What is dropped here is still in the history.
    if (this.#held.push(event) > MAX_HELD_EVENTS) {
      this.#held = [];
      this.recover();
    }
    if (!this.#reading) this.#release(false);
  }

  /** Works out what waits, and tells the host. */
  publish(): void {
    const { config } = this.api;
    const before = this.requests;
    this.progress = this.#taken;
    if (this.isTerminated) this.calls.drop(() => true);
    // Without a stream, only a read made after the grace shows that nobody answered within it.
    const knownAt = this.streaming ? Date.now() : this.readAt;
    const asking = this.calls.blocking().map((call) => ({ call, dueAt: this.#dueAt(call) }));
    this.requests = asking
      .filter(({ dueAt }) => dueAt <= knownAt)
      .map(({ call }) => cardFor(this.id, call, config));
    this.#wakeAt(Math.min(...asking.map(({ dueAt }) => dueAt).filter((at) => at > knownAt)));
    for (const request of before) {
      if (this.requests.some(({ id }) => id === request.id)) continue;
      this.host.settled(this.id, request.id, decisionOn(request, this.calls, config));
    }
    this.host.changed(before.length + this.requests.length > 0 ? 'requests' : 'sessions');
  }

  /** Takes an answered request's card away, even while the rest of the log is unread. */
  withdraw(request: AgentRequest): void {
    if (!this.behind) this.publish();
    this.requests = this.requests.filter(({ id }) => id !== request.id);
    this.host.changed('requests');
  }

  /** Ends the feed, and with it whatever waited. */
  close(): void {
    this.listed = { ...this.listed, status: 'terminated' };
    this.publish();
  }

  #dueAt(call: Call): number {
    const { alwaysTools, neverTools } = this.api.config;
    if (call.needs === 'confirmation') return 0;
    if (neverTools.includes(call.name)) return Number.POSITIVE_INFINITY;
    const hasCard = this.requests.some(({ id }) => id === requestIdOf(call));
    return hasCard || alwaysTools.includes(call.name) ? 0 : call.since + GRACE_MS;
  }

  #wakeAt(time: number): void {
    clearTimeout(this.#graceTimer);
    if (!Number.isFinite(time)) return;
    this.#graceTimer = setTimeout(() => {
      if (this.host.signal.aborted || this.behind || this.#reading) return;
      if (this.streaming) this.#release(false);
      else this.recover();
    }, time - Date.now());
  }

  async #read(): Promise<void> {
    const startedAt = Date.now();
    this.outdated = false;
    try {
      for (let more = true; more; ) {
        if (this.#mustRewind) this.#startOver();
        const page = await this.api.history(this.id, this.cursor);
        // An event that the stream brought meanwhile is live, though the history had it first.
        const heard = new Map(this.#held.map((event) => [event.seq, event]));
        for (const event of page.events.filter(isNumbered)) {
          this.#take(heard.get(event.seq) ?? event, heard.has(event.seq));
        }
        more = this.#mustRewind || page.more;
      }
    } catch (error) {
      this.behind = true;
      throw error;
    }
    this.behind = false;
    this.readAt = startedAt;
  }

  #startOver(): void {
    this.#taken = { cursor: 0 };
    this.calls = new Calls([], this.api.config.allowWord);
    this.#fromStart = true;
    this.#mustRewind = false;
    this.behind = true;
  }

  /** Takes what the stream brought, in order, and publishes. */
  #release(afterRead: boolean): void {
    if (this.behind || this.host.signal.aborted) return;
    const held = this.#held.sort((a, b) => a.seq - b.seq);
    this.#held = [];
    for (const [index, event] of held.entries()) {
      if (event.seq > this.cursor + 1 && !this.#skipsNumbers) {
        // Something was missed, unless a read begun after the event came has not found it either.
        if (afterRead && !this.#reading && event === this.#doubted) this.#skipsNumbers = true;
        else {
          this.#held = held.slice(index);
          this.#doubted = event;
          this.recover();
          break;
        }
      }
      this.#take(event, true);
    }
    if (this.#mustRewind) this.rewind();
    else this.publish();
  }

  #take(event: Numbered, live: boolean): void {
    if (event.seq <= this.cursor) return;
    const { seq, frame, fields, time, type } = event;
    const now = Date.now();
    const origin = live ? ({ origin: 'live', at: now } as const) : ({ origin: 'replay' } as const);
    this.host.log(this.id, { ...frame, ...origin, seq });
    // The server's clock may be off, but the event fell between the last read and now.
    const at = live ? now : Math.min(now, Math.max(time ?? now, this.readAt));
    this.activeAt = at;

    const key = asString(fields.idempotencyKey);
    if (key) this.keys = [...this.keys.slice(1 - MAX_KEYS), key];
    // The idle status of a wait is not the end of a turn, so an answer must not uncover it as one.
    const resumes = type.startsWith('user.') && this.calls.open.has(toolUseIdOf(fields) ?? '');
    this.calls.take(event, at, this.#taken.interrupted === true);
    this.#taken = {
      ...this.#taken,
      ...advance(this.#taken, event, time ?? (live ? now : undefined)),
      ...(resumes && { state: 'running' }),
      cursor: seq,
    };
    this.#mustRewind ||= this.calls.missesStart && !this.#fromStart;
  }
}
