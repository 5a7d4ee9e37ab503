import * as v from 'valibot';
import { asArray, asRecord, asString } from '@/lib/model/json';
import type { Hub } from '../core/hub';
import type { Message, Rpc } from './rpc';
import { CodexThread, ThreadSchema } from './thread';

/** The live threads of one connection to the daemon. */
export class Threads {
  /** A promise, so that messages which come while a thread is being read keep their order. */
  private readonly threads = new Map<string, Promise<CodexThread | undefined>>();
  private readonly open = new Set<CodexThread>();
  private isClosed = false;

  constructor(
    private readonly hub: Hub,
    private readonly rpc: Rpc,
  ) {}

  get size(): number {
    return this.open.size;
  }

  async load(): Promise<void> {
    let cursor: unknown;
    do {
      const page = await this.rpc.call('thread/loaded/list', { cursor });
      await Promise.all(asArray(page.data).map((id) => this.find(String(id))));
      cursor = page.nextCursor;
    } while (cursor);
  }

  onMessage(message: Message): void {
    const { method, params } = message;
    const id = asString(params.threadId) ?? asString(asRecord(params.thread).id);
    if (!id) return;
    if (method === 'thread/closed' || asRecord(params.status).type === 'notLoaded') {
      void this.threads.get(id)?.then((thread) => thread && this.close(thread));
      this.threads.delete(id);
    } else if (this.threads.has(id) || mayBeLive(message)) {
      // No `thread/started` comes for a sub-agent.
      void this.find(id, params.thread).then((thread) => thread?.onMessage(message), console.error);
    }
  }

  closeAll(): void {
    this.isClosed = true;
    for (const thread of this.open) this.close(thread);
  }

  private close(thread: CodexThread): void {
    if (this.open.delete(thread)) thread.close();
  }

  private find(id: string, known?: unknown): Promise<CodexThread | undefined> {
    const thread = this.threads.get(id) ?? this.read(id, known);
    this.threads.set(id, thread);
    return thread;
  }

  private async read(threadId: string, known: unknown): Promise<CodexThread | undefined> {
    // A thread that cannot be read is still watched, under no name.
    const reply = known
      ? { thread: known }
      : await this.rpc.call('thread/read', { threadId }).catch(() => ({ thread: {} }));
    const info = v.parse(ThreadSchema, { ...asRecord(reply.thread), id: threadId });
    // Codex makes titles in hidden threads.
    if (info.threadSource === 'thread_title' || this.isClosed) return undefined;
    const thread = new CodexThread(this.hub, this.rpc, info);
    this.open.add(thread);
    return thread;
  }
}

/** Other notifications also come for threads that are only stored. */
function mayBeLive({ id, method }: Message): boolean {
  return id !== undefined || /^(thread\/(started|status\/changed)$|turn\/|item\/)/.test(method);
}
