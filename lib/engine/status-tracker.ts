import type { ConnectionStatus, Problem } from '@/lib/model/connection';
import { sameJson } from '@/lib/model/same-json';

/** How long the last status stands while we wait for the evidence that would renew it. */
const OVERDUE_AFTER_MS = 2_000;

export interface Evidence {
  /** What is failing, and how many times in a row. */
  failure?: { problem: Problem; count: number };
  /** Something has yet to be read before the count can be trusted. */
  isPending: boolean;
}

/** Turns evidence about a server into its status. It is online only on evidence that is recent. */
export class StatusTracker {
  /** It has been online, and not offline since. */
  #wasOnline: boolean;
  #overdueTimer?: ReturnType<typeof setTimeout>;

  constructor(
    public current: ConnectionStatus,
    private readonly onChange: () => void,
  ) {
    this.#wasOnline = current.state === 'online';
  }

  update({ failure, isPending }: Evidence): void {
    if (failure) this.set(this.#failed(failure.problem, failure.count));
    else if (!isPending) this.set({ state: 'online' });
    else
      this.#overdueTimer ??= setTimeout(
        () => this.#change({ state: 'connecting', isOverdue: true }),
        OVERDUE_AFTER_MS,
      );
  }

  set(status: ConnectionStatus): void {
    clearTimeout(this.#overdueTimer);
    this.#overdueTimer = undefined;
    this.#change(status);
  }

  #change(status: ConnectionStatus): void {
    if (sameJson(status, this.current)) return;
    this.current = status;
    if (status.state !== 'connecting' && status.state !== 'reconnecting')
      this.#wasOnline = status.state === 'online';
    this.onChange();
  }

  /** A server that worked gets one retry before it counts as offline, unless it refuses us. */
  #failed(problem: Problem, count: number): ConnectionStatus {
    const refuses = problem.cause === 'wrong-secret' || problem.cause === 'signed-out';
    const mayPass = count === 1 && !refuses && this.#wasOnline;
    return { state: mayPass ? 'reconnecting' : 'offline', problem };
  }
}
