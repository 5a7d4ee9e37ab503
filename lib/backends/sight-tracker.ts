import type { Host } from '@/lib/model/backend';
import type { ConnectionStatus } from '@/lib/model/connection';
import { problemOf } from '@/lib/stream/server-error';

/** Turns a watcher's successes and failures into its status, and tells the host of changes. */
export class SightTracker {
  current: ConnectionStatus = { state: 'connecting' };

  constructor(private readonly host: Host) {}

  set(status: ConnectionStatus): void {
    if (JSON.stringify(status) === JSON.stringify(this.current)) return;
    this.current = status;
    this.host.changed('requests');
  }

  /** A server that worked gets one retry before it counts as unseen, unless it refuses us. */
  fail(error: unknown): void {
    const problem = problemOf(error);
    const mayPass = this.current.state === 'online' && problem.cause !== 'wrong-secret';
    this.set({ state: mayPass ? 'reconnecting' : 'offline', problem });
  }
}
