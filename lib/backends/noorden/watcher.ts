import type { Host, Watcher } from '@/lib/model/backend';
import type { ConnectionStatus } from '@/lib/model/connection';
import type { AgentRequest, Answer, SendResult } from '@/lib/model/request';
import type { CommandCall, Session } from '@/lib/model/session';
import { type Poller, poll } from '@/lib/stream/poller';
import { ServerError } from '@/lib/stream/server-error';
import { StreamSlots } from '@/lib/stream/slots';
import { subscribeSse } from '@/lib/stream/sse';
import { SightTracker } from '../sight-tracker';
import { sendAnswer } from './answers';
import { Api, type Listed } from './api';
import { sendCommand } from './commands';
import type { Config } from './config';
import { Feed, type Saved } from './feed';
import { type Post, poster } from './post';
import { followed } from './roster';
import { Rounds } from './rounds';
import { isAtWork, sessionView } from './session-view';

/** Slower than for a local server: this one is remote, and its rate limit is unpublished. */
const POLL_MS = { busy: 1_000, idle: 2_000 };
const MAX_BACKOFF_MS = 30_000;
/** No heartbeat is promised, so a quiet stream is simply opened again now and then. */
const IDLE_TIMEOUT_MS = 120_000;
const NOT_FOLLOWED = 'This session is no longer on the server, or no longer followed.';

/** Each session's log is the truth. The list says which to read, and a few streams make it fast. */
export class NoordenWatcher implements Watcher {
  readonly #api: Api;
  readonly #post: Post;
  readonly #status: SightTracker;
  readonly #rounds = new Rounds((feed) => this.#read(feed));
  readonly #slots: StreamSlots;
  readonly #poller: Poller;
  readonly #feeds = new Map<string, Feed>();
  /** Sessions that left the list while something waited in them. */
  #unlisted = new Set<string>();
  #hasListed = false;
  #inspected: string[] = [];

  constructor(
    private readonly host: Host,
    private readonly config: Config,
  ) {
    this.#api = new Api(host, config, host.signal);
    this.#post = poster(host, this.#api);
    this.#status = new SightTracker(host);
    const saved = new Map((host.memory as Saved[] | undefined)?.map((s) => [s.listed.id, s]));
    for (const id of new Set([...saved.keys(), ...host.known.map((r) => r.sessionId)])) {
      this.#feeds.set(id, new Feed(id, host, this.#api, saved.get(id)));
    }
    this.#slots = new StreamSlots((id, signal) => void this.#stream(id, signal), host.signal);
    this.#poller = poll({
      check: () => this.#check(),
      intervalMs: () => POLL_MS[this.#all.some(isAtWork) ? 'busy' : 'idle'] * this.#api.listPages,
      isDormant: () => host.isDormant() && !this.#rounds.hasBacklog,
      maxBackoffMs: MAX_BACKOFF_MS,
      onError: (error) => this.#loseSight(error),
      signal: host.signal,
    });
  }

  get #all(): Feed[] {
    return [...this.#feeds.values()];
  }

  status(): ConnectionStatus {
    return this.#status.current;
  }

  requests(): AgentRequest[] {
    return this.#all.flatMap((feed) => feed.requests);
  }

  sessions(): Session[] {
    return this.#hasListed ? this.#all.map(sessionView) : [];
  }

  memory(): Saved[] {
    return this.#all.filter((feed) => feed.readAt > 0).map((feed) => feed.save());
  }

  async answer(request: AgentRequest, answer: Answer): Promise<SendResult> {
    const feed = this.#feeds.get(request.sessionId);
    if (!feed) return { status: 'gone', message: NOT_FOLLOWED };
    return sendAnswer({ post: this.#post, config: this.config }, feed, request, answer);
  }

  async command(sessionId: string, call: CommandCall): Promise<SendResult> {
    const feed = this.#feeds.get(sessionId);
    if (!feed) return { status: 'failed', message: NOT_FOLLOWED };
    const outcome = await sendCommand(this.#post, feed, call);
    this.#poller.recheck();
    return outcome;
  }

  inspect(sessionIds: string[]): void {
    const added = sessionIds.filter((id) => !this.#inspected.includes(id));
    this.#inspected = sessionIds;
    if (!this.#hasListed) return;
    for (const id of added) void this.#fillLog(id);
    this.#assignStreams();
  }

  refresh(): void {
    this.#poller.refresh();
  }

  async #check(): Promise<void> {
    this.#enrol((await this.#api.list()) ?? []);
    if (!this.#hasListed) for (const id of this.#inspected) void this.#fillLog(id);
    this.#hasListed = true;
    const unreadable = await this.#rounds.make(this.#all, this.host.isDormant());
    // Until every session has been read once, the count may be too low.
    const isPartial = this.#rounds.hasBacklog && this.#status.current.state !== 'online';
    if (unreadable) this.#status.fail(unreadable);
    else this.#status.set({ state: isPartial ? 'connecting' : 'online' });
    this.#assignStreams();
    this.host.changed('sessions');
  }

  #enrol(listed: Listed[]): void {
    const entries = new Map(followed(listed, this.config).map((entry) => [entry.id, entry]));
    const listedIds = new Set(listed.map(({ id }) => id));
    this.#unlisted = new Set();
    for (const feed of this.#all.filter(({ id }) => !entries.has(id))) {
      // A list may be cut short, so only the session's own history can say that a wait is over.
      const mayWait = feed.isBlocked && !listedIds.has(feed.id) && this.config.routes.list;
      if (mayWait) this.#unlisted.add(feed.id);
      else this.#forget(feed);
    }
    for (const [id, entry] of entries) {
      const feed = this.#feeds.get(id) ?? new Feed(id, this.host, this.#api);
      const { status, revision } = feed.listed;
      feed.outdated ||= status !== entry.status || (!feed.streaming && revision !== entry.revision);
      feed.listed = entry;
      this.#feeds.set(id, feed);
      if (feed.isTerminated && feed.isBlocked) feed.close();
    }
  }

  #forget(feed: Feed): void {
    feed.close();
    this.#feeds.delete(feed.id);
  }

  async #read(feed: Feed): Promise<void> {
    try {
      await feed.catchUp();
    } catch (error) {
      const isGone = error instanceof ServerError && [404, 410].includes(error.status ?? 0);
      if (!isGone || !this.#unlisted.has(feed.id)) throw error;
      this.#forget(feed);
    }
  }

  #loseSight(error: unknown): void {
    this.#status.fail(error);
    // While checks fail, their retries are all that the server has to bear. A rate limit is about
    // new requests, so the streams that are open may stay.
    const isLimited = error instanceof ServerError && error.cause === 'rate-limited';
    if (this.#status.current.state === 'offline' && !isLimited) this.#slots.assign([]);
  }

  /** Running sessions come before waiting ones: a new request is more urgent than a settled one. */
  #assignStreams(): void {
    const open = this.#all.filter(
      (feed) => !feed.isTerminated && (!feed.behind || this.#slots.has(feed.id)),
    );
    const ids = (wanted: (feed: Feed) => boolean): string[] =>
      open.filter(wanted).map(({ id }) => id);
    this.#slots.assign([
      ids(({ id }) => this.#inspected.includes(id)),
      ids((feed) => isAtWork(feed) && feed.requests.length === 0),
      ids(isAtWork),
    ]);
  }

  async #stream(id: string, signal: AbortSignal): Promise<void> {
    const feed = this.#feeds.get(id);
    if (!feed) return;
    let wasOpen = false;
    const end = (): void => {
      feed.outdated ||= feed.streaming;
      feed.streaming = false;
    };
    signal.addEventListener('abort', end);
    await subscribeSse(this.#api.client, {
      url: () => this.#api.url('stream', id, feed.cursor),
      cursor: () => undefined,
      idleTimeoutMs: IDLE_TIMEOUT_MS,
      signal,
      onOpen: () => {
        if (wasOpen) this.host.log(id, { origin: 'reconnect', at: Date.now(), data: '' });
        wasOpen = true;
        feed.streaming = true;
        // The route is assumed, and one that ignores the cursor would leave a gap unnoticed.
        feed.recover();
      },
      onFrame: (frame) => feed.hear(frame),
      onDrop: end,
    });
  }

  async #fillLog(id: string): Promise<void> {
    const feed = this.#feeds.get(id);
    if (!feed) return;
    const { cursor } = feed;
    if (cursor > (await this.host.loggedUpTo(id))) feed.rewind();
    else feed.recover();
  }
}
