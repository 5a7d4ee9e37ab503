import type { JsonRecord } from '@/lib/model/json';
import type { Kind, TalosEvent } from '../events/event';
import { requestEventOf } from '../events/requests';

interface Latest {
  id: string;
  seq: number;
  /** The event that raised it, unless we saw only its end. */
  body?: JsonRecord;
  hasEnded?: boolean;
}

/**
 * The latest request of each kind in one session's events. A session has one slot for each kind, so
 * while the list flags a kind, its latest request is the one that waits.
 */
export class LatestRequests {
  readonly #byKind = new Map<Kind, Latest>();

  get(kind: Kind): Latest | undefined {
    return this.#byKind.get(kind);
  }

  /** The ids of those whose end has been seen. */
  ended(): string[] {
    return [...this.#byKind.values()].flatMap(({ id, hasEnded }) => (hasEnded ? [id] : []));
  }

  /** Takes an event, which may be one that it has seen before. */
  add(event: TalosEvent): void {
    const { seq, body } = event;
    const request = requestEventOf(event);
    if (!request || seq === undefined) return;
    const { kind, id, resolution } = request;
    const known = this.#byKind.get(kind);
    const same = known?.id === id ? known : undefined;
    if (seq > (known?.seq ?? 0))
      this.#byKind.set(kind, resolution ? { ...same, id, seq, hasEnded: true } : { id, seq, body });
    else if (same && !resolution) same.body = body;
  }
}
