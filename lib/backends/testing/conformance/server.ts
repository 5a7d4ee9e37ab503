import type { RigOptions } from '@/lib/inbox/testing/rig';
import type { RequestRef } from '@/lib/model/request';
import type { Fetch } from '@/lib/stream/http';

/** A top-level session that raises no requests. It starts at rest, and a message makes it run. */
export interface Conversation {
  sessionId: string;
  isRunning(): boolean;
  /** Whether a stop has yet to be recorded, so that a restart would leave the turn cut off. */
  isStopping?(): boolean;
  /** Ends the turn that runs, or else runs a whole turn, with this last message. */
  endTurn(said: string): unknown;
  /** Every message that the agent was given, queued or not. */
  heard(): string[];
  /** Whether a raw write is a stop of this session. */
  isStop(write: { url: URL; body: string }): boolean;
}

/** A simulator, as the suite drives it. Each `pick` is an arbitrary whole number to choose by. */
export interface ConformanceServer extends Pick<RigOptions, 'backend' | 'connection' | 'secret'> {
  /** Reaches the simulator directly. The suite adds delays and faults, and posts "from a tab". */
  fetch: Fetch;
  conversation: Conversation;
  /** Raises a request. Use more sessions than stream slots, and several requests in a session. */
  ask(pick: number): unknown;
  answerElsewhere(request: RequestRef, yes: boolean): unknown;
  stop(pick: number): unknown;
  dropStreams(): unknown;
  restart(): unknown;
  /** The requests that an agent really waits on, by the ids that their cards have. */
  waiting(): RequestRef[];
  /** For servers that still take an answer to a request whose turn was stopped: those requests. */
  abandoned?(): RequestRef[];
  /** Reads a raw write. Messages and stops never come here. Nothing, if it is not an answer. */
  readAnswer(write: {
    url: URL;
    method: string;
    body: ReturnType<typeof JSON.parse>;
  }): (RequestRef & { yes: boolean }) | undefined;
  /** May assert that the simulator saw nothing wrong. */
  close?(): unknown;
}
