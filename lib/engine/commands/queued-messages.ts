import type { HeldMessage } from '@/lib/model/saved-turns';
import type { SessionStore } from '../sessions/session-store';
import type { TrackedSession } from '../sessions/tracked-session';

export interface QueuedMessagesDeps {
  sessions: SessionStore;
  /** Whether this browser sent the session these words. */
  wasSent(sessionId: string, text: string): boolean;
  titleOf(session: TrackedSession): string;
  onChange(): void;
}

/** A message that the agent did not read or, if `isUnsure`, may not have read. */
export type LostMessage = HeldMessage & { isUnsure: boolean };

/**
 * Keeps a copy of each message of ours that waits in a session's queue. Its draft is gone by then,
 * and the queue may not outlive a stop, the session or the server.
 */
export class QueuedMessages {
  #held: HeldMessage[];
  #lost: LostMessage[] = [];
  /** The messages whose queue was out of sight for a while, so that leaving it proves nothing. */
  readonly #unwatched = new WeakSet<HeldMessage>();

  constructor(
    private readonly deps: QueuedMessagesDeps,
    saved: HeldMessage[] = [],
  ) {
    this.#held = [...saved];
    this.loseSight();
  }

  /** Call it while the server cannot be heard. */
  loseSight(): void {
    for (const message of this.#held) this.#unwatched.add(message);
  }

  /** Call it only once the server is read. */
  refresh(changed: TrackedSession[]): void {
    for (const session of changed) this.#hold(session);
    const kept = this.#held.filter((message) => this.#follow(message));
    if (kept.length < this.#held.length) this.deps.onChange();
    this.#held = kept;
  }

  takeLost(): LostMessage[] {
    return this.#lost.splice(0);
  }

  save(): HeldMessage[] {
    return this.#held.map((message) => ({ ...message }));
  }

  #hold(session: TrackedSession): void {
    const sessionId = session.id;
    for (const { id, text, commands } of session.info?.queue ?? []) {
      const isHeld = this.#held.some((held) => held.sessionId === sessionId && held.id === id);
      // A message with commands of its own is stored by the server, and the person may remove it.
      if (isHeld || commands.length > 0 || !this.deps.wasSent(sessionId, text)) continue;
      this.#held.push({ sessionId, id, text, session: this.deps.titleOf(session) });
      this.deps.onChange();
    }
  }

  /** Hands the message back if it is lost. Returns whether it is still in its queue. */
  #follow(message: HeldMessage): boolean {
    const session = this.deps.sessions.all.get(message.sessionId);
    const queued = session?.info?.queue?.find(({ id }) => id === message.id);
    if (queued) {
      this.#unwatched.delete(message);
      if (queued.undelivered) this.#handBack(message, false);
      return true;
    }
    const wasSeenToLeave = session?.info && !this.#unwatched.has(message);
    const isPrompt = session?.progress.prompt?.trim() === message.text.trim();
    if (!wasSeenToLeave && !isPrompt) this.#handBack(message, true);
    return false;
  }

  #handBack(message: HeldMessage, isUnsure: boolean): void {
    if (message.isHandedBack) return;
    message.isHandedBack = true;
    this.#lost.push({ ...message, isUnsure });
    this.deps.onChange();
  }
}
