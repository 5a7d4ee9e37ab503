import type { RigOptions } from '@/lib/inbox/testing/rig';
import type { RequestRef } from '@/lib/model/request';
import type { Fetch } from '@/lib/stream/http';

/** A simulator, as the suite drives it. Each `pick` is an arbitrary whole number to choose by. */
export interface ConformanceServer extends Pick<RigOptions, 'backend' | 'connection' | 'secret'> {
  /** Reaches the simulator directly. The suite adds delays and faults, and posts "from a tab". */
  fetch: Fetch;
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
  /** Reads a raw write. Nothing, if it is not an answer. */
  readAnswer(write: {
    url: URL;
    method: string;
    body: ReturnType<typeof JSON.parse>;
  }): (RequestRef & { yes: boolean }) | undefined;
  /** May assert that the simulator saw nothing wrong. */
  close?(): unknown;
}
