import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { asRecord, asString } from '@/lib/model/json';
import { textOf } from '@/lib/records/codex/items';
import type { Profile } from '../conversation';
import type { Fact } from '../state/fact';
import { type ThreadInfo, ThreadSchema } from '../wire';
import type { Message, Rpc } from './rpc';
import { TerminalFinder } from './terminal-finder';
import { type Age, DaemonThread } from './thread';

/** “Yes, clear context and implement” starts a new thread with a prompt that names this file. */
const APPROVED_PLAN = /attachments[\\/]([\w-]+)[\\/]approved-plan\.md/;

/** Codex makes titles and recaps in threads that it never saves or shows. */
function isHidden({ ephemeral, threadSource, parentThreadId }: ThreadInfo): boolean {
  return ephemeral === true && threadSource !== 'user' && !parentThreadId;
}

/** Other notifications also come for threads that are only stored. */
function mayBeLive({ id, method }: Message): boolean {
  return id !== undefined || /^(thread\/(started|status\/changed)$|turn\/|item\/)/.test(method);
}

/** The live threads of one connection to the daemon. */
export class DaemonThreads {
  /** A promise, so that messages which come while a thread is being read keep their order. */
  private readonly threads = new Map<string, Promise<DaemonThread | undefined>>();
  private readonly open = new Set<DaemonThread>();
  private readonly terminals: TerminalFinder;
  private phase: 'loading' | 'watching' | 'closed' = 'loading';

  /** `onFound` is called before a thread gets its row. */
  constructor(
    private readonly profile: Profile,
    private readonly rpc: Rpc,
    private readonly onFound: (threadId: string) => void,
  ) {
    this.terminals = new TerminalFinder(profile.folder, () => [...this.open]);
  }

  get size(): number {
    return this.open.size;
  }

  has(threadId: string): boolean {
    return this.threads.has(threadId);
  }

  /** Resolves once all that waited before the relay came is known. */
  async load(): Promise<void> {
    let cursor: string | null | undefined;
    do {
      const page = await this.rpc.call('thread/loaded/list', { cursor });
      await Promise.all(page.data.map((id) => this.find(id, 'earlier')));
      cursor = page.nextCursor;
    } while (cursor);
    if (this.phase === 'loading') this.phase = 'watching';
    await Promise.all([...this.open].map((thread) => thread.whenRead()));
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
      this.find(id, this.phase === 'loading' ? 'earlier' : 'resumed', params.thread)
        .then((thread) => {
          thread?.onMessage(message);
          if (thread && /^thread\/(status|name)/.test(method)) this.terminals.reviewSoon();
        })
        .catch(console.error);
    }
  }

  closeAll(): void {
    this.phase = 'closed';
    for (const thread of this.open) this.close(thread);
  }

  private close(thread: DaemonThread): void {
    if (this.open.delete(thread)) thread.close();
    this.terminals.reviewSoon();
  }

  private find(id: string, age: Age, known?: unknown): Promise<DaemonThread | undefined> {
    const thread = this.threads.get(id) ?? this.read(id, age, known);
    this.threads.set(id, thread);
    return thread;
  }

  private async read(id: string, age: Age, known: unknown): Promise<DaemonThread | undefined> {
    // A thread that cannot be read is still watched, under no name.
    const { thread: info } = known
      ? { thread: v.parse(ThreadSchema, known) }
      : await this.rpc.call('thread/read', { threadId: id }).catch(() => ({ thread: { id } }));
    if (isHidden(info) || this.phase === 'closed') return undefined;
    this.onFound(id);
    const thread = new DaemonThread(this.profile, this.rpc, info, age);
    thread.conversation.onNews = (fact) => void this.noticeMovedPlan(fact);
    this.open.add(thread);
    this.terminals.reviewSoon();
    return thread;
  }

  private async noticeMovedPlan(fact: Fact): Promise<void> {
    if (fact.type !== 'item' || fact.item.type !== 'userMessage' || !fact.isDone) return;
    const folder = APPROVED_PLAN.exec(textOf(fact.item.content))?.[1];
    if (!folder) return;
    const path = join(this.profile.folder, 'attachments', folder, 'approved-plan.md');
    const text = await readFile(path, 'utf8').catch(() => undefined);
    if (text) for (const one of this.open) one.conversation.apply({ type: 'plan-moved', text });
  }
}
