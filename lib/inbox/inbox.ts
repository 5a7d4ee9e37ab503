import type { Connection } from '@/lib/model/connection';
import {
  type ConnectionView,
  type SessionView,
  sessionKey,
  type WaitingRequest,
} from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import type { CommandCall, SessionRef } from '@/lib/model/session';
import type { ResolvedConnection } from './resolve-connection';
import type { Surroundings } from './surroundings';
import { type SavedWatch, Watch } from './watch';

/** Both are keyed by `serverKey`, so that nothing carries over when an address is edited. */
export interface SavedInbox {
  watches: Record<string, SavedWatch>;
  memories: Record<string, unknown>;
}

function serverKey({ id, kind, url }: Connection): string {
  return JSON.stringify([id, kind, url]);
}

/** All that a running watcher depends on. A new name or alert setting needs no restart. */
function setupOf(resolved: ResolvedConnection): string {
  const { paused, options } = resolved.connection;
  return JSON.stringify([paused, options, resolved.problem ?? resolved.secret]);
}

/** Runs the connections, merges what they report, and sends answers. */
export class Inbox {
  #running = new Map<string, { watch: Watch; setup: string }>();
  #inspected: SessionRef[] = [];

  constructor(
    private readonly around: Surroundings,
    private restored: SavedInbox = { watches: {}, memories: {} },
  ) {}

  get #watches(): Watch[] {
    return [...this.#running.values()].map(({ watch }) => watch);
  }

  configure(connections: ResolvedConnection[]): void {
    const before = this.#running;
    this.#running = new Map();
    for (const resolved of connections) {
      const key = serverKey(resolved.connection);
      const setup = setupOf(resolved);
      const old = before.get(key);
      if (old?.setup === setup) {
        old.watch.connection = resolved.connection;
        this.#running.set(key, old);
        before.delete(key);
        continue;
      }
      const saved = old ? old.watch.save() : this.restored.watches[key];
      const memory = old ? old.watch.watcher?.memory() : this.restored.memories[key];
      this.#running.set(key, { setup, watch: new Watch(resolved, this.around, saved, memory) });
    }
    for (const { watch } of before.values()) watch.stop();
    this.restored = { watches: {}, memories: {} };
    this.inspect(this.#inspected);
    this.around.onChange('requests');
  }

  count(): number {
    return this.#watches.reduce((sum, watch) => sum + watch.tickets.open().length, 0);
  }

  isBusy(): boolean {
    return this.#watches.some((watch) => watch.isBusy());
  }

  connections(): ConnectionView[] {
    return this.#watches.map((watch) => watch.view());
  }

  /** Oldest first. */
  waiting(): WaitingRequest[] {
    for (const watch of this.#watches) watch.readSessions();
    return this.#watches.flatMap((watch) => watch.waiting()).sort((a, b) => a.since - b.since);
  }

  sessions(): SessionView[] {
    return this.#watches.flatMap((watch) => {
      watch.readSessions();
      const connectionId = watch.connection.id;
      return watch.book.all().map((session) => ({
        key: sessionKey({ connectionId, sessionId: session.id }),
        connectionId,
        session,
        unread: watch.book.unread.has(session.id),
      }));
    });
  }

  /** The keys of a session and of its ancestors. */
  lineage({ connectionId, sessionId }: SessionRef): string[] {
    const chain = this.#watchOf(connectionId)?.book.lineage(sessionId) ?? [];
    return [sessionId, ...chain.map(({ id }) => id)].map((id) =>
      sessionKey({ connectionId, sessionId: id }),
    );
  }

  /** Reports settled requests, and returns the top-level sessions that ended since last time. */
  review(): SessionRef[] {
    return this.#watches.flatMap((watch) =>
      watch.review().map(({ id }) => ({ connectionId: watch.connection.id, sessionId: id })),
    );
  }

  async answer(key: string, answer: Answer): Promise<SendResult> {
    for (const watch of this.#watches) {
      const ticket = watch.tickets.open().find((candidate) => candidate.key === key);
      if (ticket) return watch.answer(ticket, answer);
    }
    return { status: 'gone', message: 'Already answered, or no longer waiting.' };
  }

  async command({ connectionId, sessionId }: SessionRef, call: CommandCall): Promise<SendResult> {
    const watcher = this.#watchOf(connectionId)?.watcher;
    if (!watcher) return { status: 'failed', message: 'This server is paused or was removed.' };
    return watcher.command(sessionId, call);
  }

  markRead(keys: string[]): void {
    const read = new Set(keys);
    for (const { book, connection } of this.#watches) {
      for (const sessionId of book.unread) {
        if (read.has(sessionKey({ connectionId: connection.id, sessionId })))
          book.unread.delete(sessionId);
      }
    }
    this.around.onChange('sessions');
  }

  inspect(sessions: SessionRef[]): void {
    this.#inspected = sessions;
    for (const { watcher, connection } of this.#watches) {
      const own = sessions.filter(({ connectionId }) => connectionId === connection.id);
      watcher?.inspect(own.map(({ sessionId }) => sessionId));
    }
  }

  refresh(): void {
    for (const { watcher } of this.#watches) watcher?.refresh();
  }

  saveWatches(): SavedInbox['watches'] {
    return Object.fromEntries([...this.#running].map(([key, { watch }]) => [key, watch.save()]));
  }

  saveMemories(): SavedInbox['memories'] {
    return Object.fromEntries(
      [...this.#running].map(([key, { watch }]) => [key, watch.watcher?.memory()]),
    );
  }

  #watchOf(connectionId: string): Watch | undefined {
    return this.#watches.find(({ connection }) => connection.id === connectionId);
  }
}
