import { retryAfterOf } from '@/lib/stream/server-error';
import { backoff } from '@/lib/stream/timing';
import type { Read, Update } from '../driver';

/** A read that matters to the count is retried for good, and any other ever more rarely. */
const MAX_BACKOFF_MS = { essential: 30_000, other: 300_000 };
/** How many reads that are merely old run after each check. Checks are rare while dormant. */
const REREADS_PER_CHECK = { awake: 4, dormant: 20 };

/** A driver's read, or one of the engine's own. */
export interface QueuedRead extends Omit<Read, 'kind' | 'id'> {
  key: string;
  /** The session whose placeholders should explain a failure. */
  sessionId?: string;
  run(): Promise<Update>;
}

interface Job {
  read: QueuedRead;
  /** Asked for by a check, and dropped once a check no longer asks for it. */
  isListed: boolean;
  done?: { revision?: string; at: number };
  failure?: { error: unknown; count: number; retryAt: number; revision?: string };
  isRunning?: boolean;
  /** The read was asked for again while it ran, and has no revision, so it must run once more. */
  isAskedAgain?: boolean;
}

export type SavedReads = [key: string, done: NonNullable<Job['done']>][];

export interface ReadQueueDeps {
  signal: AbortSignal;
  /** How many may run at once, leaving a connection free for the next check. */
  lanes(): number;
  run(read: QueuedRead): Promise<void>;
  /** A read has ended, well or badly. */
  onProgress(): void;
}

/** Runs the reads that follow from checks and events, a few at a time, and retries them. */
export class ReadQueue {
  readonly #jobs = new Map<string, Job>();
  #restored: Map<string, Job['done']>;
  /** In the order in which they will run. */
  #due = new Set<Job>();
  #running = 0;

  constructor(
    private readonly deps: ReadQueueDeps,
    saved: SavedReads = [],
  ) {
    this.#restored = new Map(saved);
  }

  /** Takes all that a check asks for, most urgent first. */
  replace(reads: QueuedRead[], isDormant: boolean): void {
    const keys = new Set(reads.map(({ key }) => key));
    for (const [key, job] of this.#jobs) {
      const isUnfinished = job.isRunning || this.#due.has(job) || isRetried(job);
      if (!keys.has(key) && (job.isListed || !isUnfinished)) this.#jobs.delete(key);
    }
    const listed = reads.map((read) => Object.assign(this.#put(read), { isListed: true }));
    this.#restored = new Map();
    const now = Date.now();
    const unlisted = [...this.#jobs.values()].filter(({ isListed }) => !isListed);
    const old = listed
      .filter((job) => isCurrent(job) && !job.isRunning && lateness(job, now) >= 1)
      .sort((a, b) => lateness(b, now) - lateness(a, now))
      .slice(0, REREADS_PER_CHECK[isDormant ? 'dormant' : 'awake']);
    const wanted = [...unlisted, ...listed].filter((job) => !isCurrent(job));
    this.#due = new Set([...wanted, ...old].filter((job) => mayRun(job, now)));
    this.#start();
  }

  /** Takes reads that an event or another read asks for. One without a revision always runs. */
  add(reads: QueuedRead[]): void {
    for (const read of reads) {
      const job = this.#put(read);
      if (read.revision === undefined)
        Object.assign(job, { done: undefined, isAskedAgain: job.isRunning });
      if (!isCurrent(job) && mayRun(job, Date.now())) this.#due.add(job);
    }
    this.#start();
  }

  /** Lets failed reads run again at once, for when the whole server was at fault. */
  forgetFailures(): void {
    for (const { failure } of this.#jobs.values()) if (failure) failure.retryAt = 0;
  }

  /** Whether a read that matters to the count has yet to run for the first time. */
  hasBacklog(): boolean {
    for (const { read, done } of this.#due) if (read.essential && !done) return true;
    return this.#running > 0 && [...this.#jobs.values()].some(isFirstEssentialRun);
  }

  /** The error of a read that matters to the count and is failing. */
  failure(): Job['failure'] {
    for (const { read, failure } of this.#jobs.values())
      if (read.essential && failure) return failure;
    return undefined;
  }

  save(): SavedReads {
    const done = [...this.#jobs].flatMap(
      ([key, job]): SavedReads =>
        job.done && job.isListed && !job.failure ? [[key, job.done]] : [],
    );
    return done;
  }

  #put(read: QueuedRead): Job {
    const job = this.#jobs.get(read.key) ?? {
      read,
      isListed: false,
      done: this.#restored.get(read.key),
    };
    this.#jobs.set(read.key, Object.assign(job, { read }));
    return job;
  }

  #start(): void {
    for (const job of this.#due) {
      if (this.#running >= this.deps.lanes() || this.deps.signal.aborted) return;
      if (!job.isRunning) void this.#run(job);
    }
  }

  async #run(job: Job): Promise<void> {
    const { read } = job;
    const { signal } = this.deps;
    const done = { revision: read.revision, at: Date.now() };
    this.#due.delete(job);
    this.#running++;
    job.isRunning = true;
    job.isAskedAgain = false;
    try {
      await this.deps.run(read);
      job.failure = undefined;
      if (!job.isAskedAgain) job.done = done;
      if (isCurrent(job)) this.#due.delete(job);
    } catch (error) {
      const count = (job.failure?.count ?? 0) + 1;
      const pause = backoff(count, MAX_BACKOFF_MS[read.essential ? 'essential' : 'other']);
      const retryAt = Date.now() + Math.max(pause, retryAfterOf(error));
      job.failure = { error, count, retryAt, revision: read.revision };
      if (!mayRun(job, Date.now())) this.#due.delete(job);
    }
    job.isRunning = false;
    if (!signal.aborted) this.deps.onProgress();
    this.#running--;
    this.#start();
  }
}

/** Nothing says when a read that no check lists is no longer wanted, so its retries are counted. */
const MAX_UNLISTED_FAILURES = 5;

function isRetried({ failure }: Job): boolean {
  return failure !== undefined && failure.count < MAX_UNLISTED_FAILURES;
}

function isCurrent({ read, done, failure }: Job): boolean {
  return done !== undefined && done.revision === read.revision && !failure;
}

function mayRun({ read, failure }: Job, now: number): boolean {
  return !failure || failure.retryAt <= now || failure.revision !== read.revision;
}

function lateness({ read, done }: Job, now: number): number {
  return (now - (done?.at ?? 0)) / (read.maxAgeMs ?? Number.POSITIVE_INFINITY);
}

function isFirstEssentialRun({ read, done, isRunning }: Job): boolean {
  return Boolean(read.essential && isRunning && !done);
}
