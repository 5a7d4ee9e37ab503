import type { RequestSource } from '@/lib/model/inbox';
import { isActive, type Session } from '@/lib/model/session';

export interface SavedBook {
  active: string[];
  unread: string[];
}

/** One server's sessions as last read, and which of them ended unseen. */
export class SessionBook {
  #byId = new Map<string, Session>();
  #active: Set<string>;
  readonly unread: Set<string>;

  constructor(saved?: SavedBook) {
    this.#active = new Set(saved?.active);
    this.unread = new Set(saved?.unread);
  }

  get hasActive(): boolean {
    return this.#active.size > 0;
  }

  all(): Session[] {
    return [...this.#byId.values()];
  }

  /**
   * Takes the current sessions and returns the top-level ones that have just ended.
   * Only a `complete` list can show that a session is gone.
   */
  update(sessions: Session[], complete: boolean): Session[] {
    this.#byId = new Map(sessions.map((session) => [session.id, session]));
    if (!complete) return [];
    const ended = sessions.filter(
      ({ id, parentId, state }) => !parentId && !isActive(state) && this.#active.has(id),
    );
    this.#active = new Set(sessions.filter(({ state }) => isActive(state)).map(({ id }) => id));
    // Whoever stopped a session knows that it ended.
    for (const { id, state } of ended) if (state !== 'stopped') this.unread.add(id);
    for (const id of this.unread)
      if (this.#active.has(id) || !this.#byId.has(id)) this.unread.delete(id);
    return ended;
  }

  /** The session and its ancestors, top-level first. */
  lineage(sessionId: string): Session[] {
    const chain: Session[] = [];
    let session = this.#byId.get(sessionId);
    while (session && !chain.includes(session)) {
      chain.unshift(session);
      session = session.parentId ? this.#byId.get(session.parentId) : undefined;
    }
    return chain;
  }

  source(server: string, sessionId: string): RequestSource | undefined {
    const chain = this.lineage(sessionId);
    const own = chain.at(-1);
    if (!own) return undefined;
    return {
      server,
      ancestry: chain.map(({ title }) => title),
      project: chain.findLast(({ project }) => project)?.project,
      branch: chain.findLast(({ branch }) => branch)?.branch,
      lastMessage: own.lastMessage,
      url: own.url,
    };
  }

  save(): SavedBook {
    return { active: [...this.#active], unread: [...this.unread] };
  }
}
