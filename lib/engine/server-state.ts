import type { ConnectionStatus } from '@/lib/model/connection';
import type { Change, EngineDeps } from './deps';
import { LogicalClock } from './logical-clock';
import type { Entry } from './requests/entry';
import { PendingRequests } from './requests/pending-requests';
import { SessionStore } from './sessions/session-store';
import { type SessionSummary, summarize } from './sessions/tracked-session';
import { StatusTracker } from './status-tracker';
import { RateLimit } from './transport/rate-limit';
import type { TurnMarks } from './turns/turn-marks';

/** What is known of one server. It outlives the drivers that report to it. */
export class ServerState {
  readonly clock = new LogicalClock();
  readonly rateLimit = new RateLimit();
  readonly requests: PendingRequests;
  readonly sessions: SessionStore;
  readonly status: StatusTracker;
  /** The sessions that someone is looking at. */
  watched: string[] = [];

  constructor(
    readonly connectionId: string,
    private readonly targetKeys: string[],
    status: ConnectionStatus,
    marks: TurnMarks,
    onChange: (change: Change) => void,
    dismissed: EngineDeps['dismissed'],
  ) {
    this.requests = new PendingRequests(
      connectionId,
      this.clock,
      (key) => dismissed.has(key),
      () => {
        this.sessions.onRequestsChanged();
        onChange('requests');
      },
    );
    this.sessions = new SessionStore(
      this.clock,
      marks,
      () => this.visible().flatMap(({ request }) => (request.nonBlocking ? [] : request.sessionId)),
      () => onChange('sessions'),
    );
    this.status = new StatusTracker(status, () => onChange('requests'));
  }

  /** The requests that count. */
  visible(): Entry[] {
    return this.requests.all().filter(({ isDuplicate }) => !isDuplicate);
  }

  summaryOf(sessionId: string, isStreamed: boolean): SessionSummary | undefined {
    const session = this.sessions.all.get(sessionId);
    return (
      session?.info &&
      summarize(session, this.sessions.stateOf(session), isStreamed, this.targetKeys)
    );
  }
}
