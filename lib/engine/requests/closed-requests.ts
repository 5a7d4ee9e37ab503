import type { AgentRequest, RequestRef } from '@/lib/model/request';
import type { Entry } from './entry';
import { closedAt, needsExplaining } from './request-state';

const MAX_REMEMBERED = 1_000;
/** Time for a stream to say how a request ended, or for a server to put it back. */
const RECORD_AFTER_MS = 1_500;
/** Each write of History rewrites all its rows, so requests that end in a run wait for a lull. */
const MAX_WAIT_FOR_LULL_MS = 10_000;

/** What is remembered of a closed request, so that a late read or event cannot open it again. */
export interface Tombstone extends RequestRef {
  /** The logical time of the closing. */
  closedAt: number;
  /** The key, the kind and the fingerprint are absent if we heard of the end before the start. */
  key?: string;
  kind?: AgentRequest['kind'];
  fingerprint?: string;
  /** The choice with which an answer to another request settled it. */
  sideEffectOf?: string;
}

function idOf({ sessionId, id }: RequestRef): string {
  return JSON.stringify([sessionId, id]);
}

/** Requests that no longer wait: those that History has yet to record, and a memory of the rest. */
export class ClosedRequests {
  readonly unrecorded = new Set<Entry>();
  readonly #tombstones = new Map<string, Tombstone>();

  get tombstones(): Tombstone[] {
    return [...this.#tombstones.values()];
  }

  tombstone(ref: RequestRef): Tombstone | undefined {
    return this.#tombstones.get(idOf(ref));
  }

  /** The latest entry with this id that History has yet to record. */
  entry({ sessionId, id }: RequestRef): Entry | undefined {
    return [...this.unrecorded].findLast(
      ({ request }) => request.id === id && request.sessionId === sessionId,
    );
  }

  remember(tombstone: Tombstone): void {
    this.forget(tombstone);
    this.#tombstones.set(idOf(tombstone), tombstone);
    const [oldest = ''] = this.#tombstones.keys();
    if (this.#tombstones.size > MAX_REMEMBERED) this.#tombstones.delete(oldest);
  }

  forget(ref: RequestRef): void {
    this.#tombstones.delete(idOf(ref));
  }

  /** Removes and returns the entries about which nothing more can be learned. */
  takeFinal(isAnswering: (sessionId: string) => boolean): Entry[] {
    const now = Date.now();
    const due = [...this.recordTimes()].flatMap(([entry, at]) => (at <= now ? entry : []));
    const final = due.filter(
      // Until its reply is in, an answer may prove to have settled its session's other requests.
      (entry) => !isAnswering(entry.request.sessionId) && !needsExplaining(entry.state),
    );
    for (const entry of final) this.unrecorded.delete(entry);
    return final;
  }

  /** When each unrecorded entry is due in History. */
  recordTimes(): Map<Entry, number> {
    const entries = [...this.unrecorded];
    const times = entries.map(({ state }) => closedAt(state) ?? 0);
    const [first = 0, last = 0] = [times.at(0), times.at(-1)];
    const lullAt = Math.min(last + RECORD_AFTER_MS, first + MAX_WAIT_FOR_LULL_MS);
    const timeOf = ({ state }: Entry): number =>
      state.phase === 'closed' ? Math.max(state.at + RECORD_AFTER_MS, lullAt) : 0;
    return new Map(entries.map((entry) => [entry, timeOf(entry)]));
  }
}
