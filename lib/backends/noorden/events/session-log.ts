import { asString } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import type { Listed } from '../api';
import { type NoordenEvent, seconds, toolUseIdOf } from './event';
import { type Call, OpenCalls } from './open-calls';
import { advance, type RunState } from './run-state';

const MAX_KEYS = 20;
/** Provisioning can fail without a word. After this long in silence, the list is believed instead. */
const STARTING_MS = { listedIdle: 30_000, listedRunning: 600_000 };
const LISTED_STATES = new Map<string | undefined, SessionInfo['state']>([
  ['running', 'running'],
  ['rescheduled', 'retrying'],
  ['rescheduling', 'retrying'],
]);

export type SavedLog = Pick<SessionLog, 'listed' | 'cursor' | 'run' | 'activeAt'> & {
  calls: Call[];
};

/** What one session's log adds up to. */
export class SessionLog {
  readonly calls: OpenCalls;
  cursor: number;
  run: RunState;
  /** When the session last did something. */
  activeAt?: number;
  /** When the last complete read began. Until there is one, what waits is not known. */
  readAt?: number;
  /** How many reads are under way. A half-read history must not show. */
  reading = 0;
  /** Something has changed that the engine has not been told. */
  hasNews = true;
  /** The idempotency keys of the latest posted events. */
  keys: string[] = [];

  constructor(
    public listed: Listed,
    allowWord: string,
    saved?: SavedLog,
  ) {
    this.calls = new OpenCalls(saved?.calls ?? [], allowWord);
    this.cursor = saved?.cursor ?? 0;
    this.run = saved?.run ?? {};
    this.activeAt = saved?.activeAt;
  }

  get id(): string {
    return this.listed.id;
  }

  get isTerminated(): boolean {
    return this.run.terminated === true || this.listed.status === 'terminated';
  }

  get blocking(): Call[] {
    return this.isTerminated ? [] : this.calls.blocking();
  }

  /** Whether events are to be expected, by its log or by the list. */
  get isAtWork(): boolean {
    const state = this.#state();
    return (
      !this.isTerminated &&
      (state === 'starting' || state === 'running' || LISTED_STATES.has(this.listed.status))
    );
  }

  /** Where a read must start, so as to pass the input of every call that waits. */
  get readFrom(): number {
    const lacking = this.blocking.filter(({ input }) => input === undefined);
    return Math.min(this.cursor, ...lacking.map(({ seq = 1 }) => seq - 1));
  }

  apply(event: NoordenEvent, live: boolean): void {
    const { seq, type, fields, time } = event;
    if (seq === undefined) return;
    if (seq <= this.cursor) {
      this.calls.complete(event);
      return;
    }
    const now = Date.now();
    // The server's clock may be off, but the event fell between the last read and now.
    const at = live ? now : Math.min(now, Math.max(time ?? now, this.readAt ?? 0));
    const key = asString(fields.idempotencyKey);
    if (key) this.keys = [...this.keys.slice(1 - MAX_KEYS), key];
    // The idle status of a wait is not the end of a turn, so an answer must not uncover it as one.
    const resumes = type.startsWith('user.') && this.calls.open.has(toolUseIdOf(fields) ?? '');
    this.calls.apply(event, at);
    Object.assign(this.run, advance(this.run, event, time ?? (live ? now : undefined)));
    if (resumes) this.run.state = 'running';
    if (live || time !== undefined || this.readAt !== undefined) this.activeAt = at;
    this.cursor = seq;
    this.hasNews = true;
  }

  info(): SessionInfo & { id: string } {
    const { id, listed, run, activeAt } = this;
    const state = this.#state();
    const awaited = this.blocking.findLast(({ needs }) => needs === 'result');
    const phase = state === 'starting' ? run.phase : undefined;
    return {
      id,
      state,
      parentId: listed.parentId,
      title: listed.title,
      error: run.error ?? '',
      activity: phase ?? (awaited ? `waiting for the result of ${oneLine(awaited.name)}` : ''),
      usage: run.usage,
      context: run.contextUsed ? { used: run.contextUsed } : undefined,
      turnStartedAt: run.startedAt,
      turnEndedAt: state === 'running' ? undefined : run.endedAt,
      updatedAt: activeAt ?? listed.updatedAt,
      // A polled history misses no event either, so its silence means as much as a stream's.
      heardAt: activeAt,
      lastTurn: state === 'running' ? undefined : run.restedAt?.toString(),
      facts: {
        Agent: listed.agentId,
        Sandbox: run.sandboxMs === undefined ? undefined : `Ready in ${seconds(run.sandboxMs)}`,
        'Last model call': run.modelMs === undefined ? undefined : seconds(run.modelMs),
        Ended: this.isTerminated ? 'Terminated' : undefined,
      },
    };
  }

  /** Inputs are left out, since they can be megabytes. The next worker reads them again. */
  save(): SavedLog {
    const { listed, cursor, run, activeAt } = this;
    const calls = [...this.calls.open.values()].map((call) => ({ ...call, input: undefined }));
    return { listed, cursor, run, activeAt, calls };
  }

  #state(): SessionInfo['state'] {
    const { state } = this.run;
    const listed = LISTED_STATES.get(this.listed.status);
    if (this.isTerminated) return state === 'stopped' || state === 'failed' ? state : 'finished';
    // Noorden calls a session idle while it waits, even for the customer's own backend.
    if (this.blocking.length > 0) return 'running';
    if (state !== 'starting')
      return state ?? listed ?? (this.readAt === undefined ? 'not-running' : 'idle');
    const silentMs = Date.now() - (this.activeAt ?? 0);
    return silentMs < STARTING_MS[listed ? 'listedRunning' : 'listedIdle']
      ? state
      : (listed ?? 'idle');
  }
}
