// What the browser keeps of one connection's turns. Stored, so each field keeps its meaning.
import type { EndedTurn, SendState } from './inbox';
import type { CommandCall } from './session';

/** A turn that waits for the person. It needs nothing of its session, which may be gone. */
export interface Turn extends Omit<EndedTurn, 'connectionId' | keyof SendState> {
  /** The server's name for the turn, by which its work is read. */
  lastTurn?: string;
  /** The person has opened the turn's session since. */
  isRead?: boolean;
  /** A program ran the session, so the turn goes when the session does. */
  isUnattended?: boolean;
}

/** The latest turn of a session that is accounted for, so that only a later turn is news. */
export interface TurnMark {
  /** The server's `lastTurn` and `turnEndedAt`. */
  name?: string;
  endedAt?: number;
  /** When we last took a turn of the session to be over, by our own clock. */
  concludedAt?: number;
  /** A stream told of a later turn's end, and the server has not named that turn yet. */
  awaitsName?: boolean;
  /** When the session last changed. The oldest marks are dropped first. */
  at: number;
}

/** A command that may have arrived, or may yet. */
export interface Doubt {
  /** Where the session's messages ended before the first attempt. Absent if the server drops repeats. */
  position?: string;
  /** The attempt may be on its way until this time. */
  until: number;
}

/** A reply, a stop or another command that the person gave, and how far it has come. */
export type Order = {
  sessionId: string;
  /** Its `attemptId` is the same for every retry. */
  call: CommandCall;
  /** The id that the page gave it. */
  gestureId: string;
  /** The turn that it replies to. */
  turnKey?: string;
  /** Its session has moved on to another turn. */
  isPast?: boolean;
} & (
  | { phase: 'sending'; doubt?: Doubt }
  | { phase: 'unconfirmed'; doubt: Doubt; message: string }
  | { phase: 'done' | 'failed'; message: string }
);

/** A turn that no longer waits. What was typed for it and not delivered is owed back. */
export interface ClosedTurn {
  key: string;
  /** The session's title. */
  session: string;
}

/** Our copy of a message that is in a session's queue. */
export interface HeldMessage {
  sessionId: string;
  /** Its id in the queue. */
  id: string;
  text: string;
  /** The session's title. */
  session: string;
  isHandedBack?: boolean;
}

export interface SavedTurns {
  /** The server's address when `since` was set. */
  url: string;
  /** A session without a mark has news only if its turn ended after this time. */
  since?: number;
  marks: [sessionId: string, mark: TurnMark][];
  waiting: Turn[];
  /** Those whose reply is still on its way. */
  closed: ClosedTurn[];
  orders: Order[];
  queued?: HeldMessage[];
}
