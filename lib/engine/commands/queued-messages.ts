import type { HeldMessage } from '@/lib/model/saved-turns';
import type { Hearing } from '../health';
import type { LogicalClock } from '../logical-clock';
import type { SessionStore } from '../sessions/session-store';
import type { TrackedSession } from '../sessions/tracked-session';

export interface QueuedMessagesDeps {
  sessions: SessionStore;
  clock: LogicalClock;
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
  /** The logical time at which each message was last known to be in its queue. */
  readonly #seenAt = new WeakMap<HeldMessage, number>();

  constructor(
    private readonly deps: QueuedMessagesDeps,
    saved: HeldMessage[] = [],
  ) {
    this.#held = [...saved];
  }

  refresh(changed: TrackedSession[], hearing: Hearing): void {
    for (const session of changed) this.#hold(session);
    const kept = this.#held.filter((message) => this.#follow(message, hearing));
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
      const message = { sessionId, id, text, session: this.deps.titleOf(session) };
      this.#held.push(message);
      this.#seenAt.set(message, this.deps.clock.tick());
      this.deps.onChange();
    }
  }

  /** Hands the message back if it is lost. Returns whether it is still in its queue. */
  #follow(message: HeldMessage, hearing: Hearing): boolean {
    const seenAt = this.#seenAt.get(message) ?? 0;
    const session = this.deps.sessions.all.get(message.sessionId);
    const queued = session?.info?.queue?.find(({ id }) => id === message.id);
    if (queued) {
      this.#seenAt.set(message, Math.max(seenAt, hearing.checkedAt));
      if (queued.undelivered) this.#handBack(message, false);
      return true;
    }
    const wasSeenToLeave = session?.info && hearing.isUnbrokenSince(seenAt);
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
