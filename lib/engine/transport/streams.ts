import type { StreamListener } from '@/lib/stream/reconnect';
import { ServerError } from '@/lib/stream/server-error';
import { sleep } from '@/lib/stream/timing';
import type { StreamSpec } from '../driver';
import type { LogicalClock } from '../logical-clock';
import type { StreamPool } from './stream-pool';

/** Lets the stream whose slot is taken close first, so that the server never sees one too many. */
const HANDOVER_MS = 25;
/** A whole-server stream that is down is not left to its backoff while checks show a healthy server. */
const RESTART_AFTER_MS = 2_000;

/** A stream that has a slot. */
export interface Stream {
  spec: StreamSpec;
  /** The logical time at which it opened. Absent while it is not open. */
  openedAt?: number;
  /** Open, and past its replay. */
  isLive: boolean;
  /** Its last failure, until it opens again. */
  drop?: { error: ServerError; at: number; time: number; count: number };
}

export interface StreamsDeps {
  pool: StreamPool;
  clock: LogicalClock;
  cursor(sessionId: string): number;
  onOpen(stream: Stream, isReconnect: boolean): void;
  onFrame(stream: Stream, frame: Parameters<StreamListener['onFrame']>[0]): void;
  onClose(stream: Stream, dropped: boolean): void;
}

/** One connection's streams. */
export class Streams {
  readonly #streams = new Map<string, Stream>();
  /** The keys of the whole-server streams that are wanted, with or without a slot. */
  #required: string[] = [];

  constructor(private readonly deps: StreamsDeps) {}

  get size(): number {
    return this.#streams.size;
  }

  want(specs: StreamSpec[]): void {
    this.#required = specs.filter(coversServer).map(({ key }) => key);
    const claims = specs.map((spec) => ({
      key: spec.key,
      origin: spec.origin,
      priority: coversServer(spec) ? Number.MIN_SAFE_INTEGER : (spec.priority ?? 0),
      start: (signal: AbortSignal) => void this.#run(spec, signal),
    }));
    this.deps.pool.assign(this, claims);
  }

  /** Has the next `want` try again the whole-server streams that have been down for a while. */
  retryDropped(): void {
    for (const { spec, drop } of [...this.#streams.values()]) {
      const waitMs = Math.max(RESTART_AFTER_MS, drop?.error.retryAfterMs ?? 0);
      if (!drop || !coversServer(spec) || Date.now() - drop.time < waitMs) continue;
      this.deps.pool.release(this, spec.key);
      // Kept, so that the stream still counts as down until it opens.
      this.#streams.set(spec.key, { spec, isLive: false, drop: { ...drop, time: Date.now() } });
    }
  }

  isLive(key: string): boolean {
    return this.#streams.get(key)?.isLive ?? false;
  }

  has(sessionId: string): boolean {
    return [...this.#streams.values()].some(({ spec }) => spec.sessionId === sessionId);
  }

  /** Whether a session's events reach us as they happen. */
  hears(sessionId: string): boolean {
    for (const { spec, isLive } of this.#streams.values())
      if (isLive && (spec.sessionId ?? sessionId) === sessionId) return true;
    return false;
  }

  /** Whether there are whole-server streams, and each was open before logical time `at`. */
  coversServerSince(at: number): boolean {
    const isOpen = (key: string): boolean => (this.#streams.get(key)?.openedAt ?? at) < at;
    return this.#required.length > 0 && this.#required.every(isOpen);
  }

  get isRequired(): boolean {
    return this.#required.length > 0;
  }

  /** The failure of a whole-server stream that is down. */
  failure(): Stream['drop'] {
    return this.#required.map((key) => this.#streams.get(key)?.drop).find(Boolean);
  }

  async #run(spec: StreamSpec, signal: AbortSignal): Promise<void> {
    const { deps } = this;
    const stream: Stream = { spec, isLive: false, drop: this.#streams.get(spec.key)?.drop };
    const close = (error?: ServerError): void => {
      const { drop, openedAt } = stream;
      const at = drop?.at ?? deps.clock.tick();
      stream.drop = error && { error, at, time: Date.now(), count: (drop?.count ?? 0) + 1 };
      stream.openedAt = undefined;
      stream.isLive = false;
      deps.onClose(stream, error !== undefined && (openedAt !== undefined || !drop));
    };
    this.#streams.set(spec.key, stream);
    signal.addEventListener('abort', () => {
      this.#streams.delete(spec.key);
      close();
    });
    if (!coversServer(spec)) await sleep(HANDOVER_MS, signal);
    let hasOpened = false;
    await spec.subscribe({
      signal,
      afterSeq: () => (spec.sessionId === undefined ? 0 : deps.cursor(spec.sessionId)),
      onOpen() {
        Object.assign(stream, {
          openedAt: deps.clock.tick(),
          isLive: !spec.replays,
          drop: undefined,
        });
        deps.onOpen(stream, hasOpened);
        hasOpened = true;
      },
      onFrame: (frame) => deps.onFrame(stream, frame),
      onDrop: close,
    });
    if (!signal.aborted)
      close(new ServerError('server-error', 'The server ended its event stream.'));
  }
}

function coversServer({ sessionId }: StreamSpec): boolean {
  return sessionId === undefined;
}
