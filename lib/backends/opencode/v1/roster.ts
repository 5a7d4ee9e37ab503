import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { isActive, type SessionState, type Usage } from '@/lib/model/session';
import type { Engine } from './api';
import { type Call, usageOf } from './calls';

/** What we assume of a stop that we may have missed: only an edit still takes effect after one. */
export const UNSEEN_LEFTOVER = 'edit';

/** What is worth handing to the next worker. */
export interface Remembered {
  id: string;
  directory: string;
  state: SessionState;
  title?: string;
  parentId?: string;
  engine?: Engine;
  agent?: string;
  lastMessage?: string;
  /** Why it failed, or why it retries. */
  trouble?: string;
  usage?: Usage;
  updatedAt?: number;
  /** The `updatedAt` at which its last messages were read. */
  readAt?: number;
}

export interface Tracked extends Remembered {
  heardAt?: number;
  /** The text part that deltas are adding to. */
  speaking?: string;
  calls: Map<string, Call>;
  /** Names of the permissions that a stopped turn left, or may have left, listed on the server. */
  abandoned: Set<string>;
  /** On the ledger's clock: when an event last set its state, and last ended a call or a turn. */
  stateAt: number;
  endedAt: number;
}

/** The sessions of one server. */
export class Roster {
  readonly sessions = new Map<string, Tracked>();
  readonly branches = new Map<string, string | undefined>();

  constructor(remembered: Remembered[]) {
    for (const session of remembered) {
      Object.assign(this.track(session.id, session.directory), session);
    }
  }

  track(id: string, directory: string): Tracked {
    const session = this.sessions.get(id) ?? {
      id,
      directory,
      state: 'finished',
      calls: new Map(),
      abandoned: new Set([UNSEEN_LEFTOVER]),
      stateAt: 0,
      endedAt: 0,
    };
    this.sessions.set(id, session);
    return session;
  }

  /** Takes in a session object, from an event or a list. */
  learn({ id, directory, ...info }: JsonRecord): void {
    if (typeof id !== 'string' || typeof directory !== 'string') return;
    const session = this.track(id, directory);
    const updatedAt = asNumber(asRecord(info.time).updated) ?? 0;
    session.directory = directory;
    session.title = asString(info.title);
    session.parentId = asString(info.parentID);
    session.agent = asString(info.agent);
    session.usage = usageOf(info) ?? session.usage;
    session.updatedAt = Math.max(updatedAt, session.updatedAt ?? 0);
  }

  /** Active ones first, then the latest. */
  ranked(): Tracked[] {
    return [...this.sessions.values()].sort(
      (a, b) =>
        Number(isActive(b.state)) - Number(isActive(a.state)) ||
        (b.updatedAt ?? 0) - (a.updatedAt ?? 0),
    );
  }
}
