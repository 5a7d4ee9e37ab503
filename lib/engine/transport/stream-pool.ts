/** A browser gives one origin six connections; two stay free for checks and answers. */
export const STREAMS_PER_ORIGIN = 4;

export interface StreamClaim {
  key: string;
  origin: string;
  /** Lower goes first. */
  priority: number;
  start(signal: AbortSignal): void;
}

interface Owner {
  claims: StreamClaim[];
  running: Map<string, AbortController>;
}

/** Shares each origin's few streams among all connections. */
export class StreamPool {
  readonly #owners = new Map<object, Owner>();

  /** Replaces one owner's claims. Among claims of one priority, a running stream keeps its slot. */
  assign(id: object, claims: StreamClaim[]): void {
    const running = this.#owners.get(id)?.running ?? new Map();
    this.#owners.set(id, { claims, running });
    const granted = this.#grant();
    for (const owner of this.#owners.values()) {
      const kept = new Set(granted.filter(([of]) => of === owner).map(([, { key }]) => key));
      for (const key of owner.running.keys()) if (!kept.has(key)) stop(owner, key);
    }
    for (const [owner, claim] of granted) {
      if (owner.running.has(claim.key)) continue;
      const controller = new AbortController();
      owner.running.set(claim.key, controller);
      claim.start(controller.signal);
    }
    if (claims.length === 0) this.#owners.delete(id);
  }

  /** Closes a stream. The next assignment opens it afresh if it is still wanted. */
  release(id: object, key: string): void {
    const owner = this.#owners.get(id);
    if (owner) stop(owner, key);
  }

  #grant(): [Owner, StreamClaim][] {
    const isNew = ([owner, { key }]: [Owner, StreamClaim]): number =>
      Number(!owner.running.has(key));
    const ranked = [...this.#owners.values()]
      .flatMap((owner) => owner.claims.map((claim): [Owner, StreamClaim] => [owner, claim]))
      .sort((a, b) => a[1].priority - b[1].priority || isNew(a) - isNew(b));
    const used = new Map<string, number>();
    return ranked.filter(([, { origin }]) => {
      const count = (used.get(origin) ?? 0) + 1;
      used.set(origin, count);
      return count <= STREAMS_PER_ORIGIN;
    });
  }
}

function stop({ running }: Owner, key: string): void {
  running.get(key)?.abort();
  running.delete(key);
}
