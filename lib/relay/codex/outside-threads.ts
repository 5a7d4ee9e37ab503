import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asString } from '@/lib/model/json';
import { sizeOf } from '../core/jsonl-follower';
import { Terminal } from '../core/terminal';
import { isRunning } from '../platform/process';
import { Conversation, type Profile } from './conversation';
import { type CodexProcess, isDaemon, LOCKS_FOLDER, processesOf, whyOutside } from './processes';
import { factOfRow, findRollout, readHeader, rowsBefore } from './rollout/files';
import type { Fact } from './state/fact';
import { sessionStateOf } from './state/thread-state';
import { isUpkeep } from './state/turns';

/** A lock that a killed Codex left behind can be taken again, so its holder is sought anew. */
const REVIEWS_BETWEEN_SEARCHES = 15;

type Outsider =
  /** Codex writes a thread's rollout at its first turn. */
  | { phase: 'unused'; owner: CodexProcess }
  | { phase: 'listed'; owner: CodexProcess; conversation: Conversation };

/** The facts of a rollout from the start of its latest turn of work on. */
async function latestFacts(path: string, end: number): Promise<Fact[]> {
  const facts: Fact[] = [];
  const turnsOfWork = new Set<string>();
  for await (const row of rowsBefore(path, ['"turn_id"'], end)) {
    const fact = factOfRow(row);
    if (fact) facts.push(fact);
    if (fact?.type === 'item' && !isUpkeep(fact.item)) turnsOfWork.add(fact.turnId);
    if (fact?.type === 'turn-started' && turnsOfWork.has(fact.turnId)) break;
  }
  return facts.reverse();
}

/**
 * The threads of a profile that run outside its daemon, as with `codex -p work` or `codex exec`.
 * Their rollouts tell their turns, but no approval, and they cannot be written to.
 */
export class OutsideThreads {
  private readonly outsiders = new Map<string, Outsider>();
  /** The locks whose holder has been sought lately. */
  private readonly sought = new Set<string>();
  private reviews = 0;

  constructor(
    private readonly profile: Profile,
    private readonly isOnDaemon: (threadId: string) => boolean,
  ) {}

  /** Why each of their processes cannot be joined. */
  reasons(): string[] {
    const owners = new Map([...this.outsiders.values()].map(({ owner }) => [owner.pid, owner]));
    return [...owners.values()].map((one) => `in ${one.folder}, which ${whyOutside(one)}`);
  }

  /** Call it regularly. It looks at processes only when there is a lock that it cannot place. */
  async review(): Promise<void> {
    const isFirst = this.reviews === 0;
    if (this.reviews++ % REVIEWS_BETWEEN_SEARCHES === 0) this.sought.clear();
    const locked = this.lockedThreads();
    for (const [id, outsider] of this.outsiders) {
      if (!locked.includes(id) || !isRunning(outsider.owner.pid)) this.drop(id, outsider);
      else if (outsider.phase === 'unused') await this.list(id, outsider.owner, 'new');
    }
    const unplaced = locked.filter(
      (id) => !this.outsiders.has(id) && !this.sought.has(id) && !this.isOnDaemon(id),
    );
    if (unplaced.length === 0) return;
    const processes = await processesOf(this.profile.folder);
    for (const id of unplaced) {
      this.sought.add(id);
      const owner = processes.find(({ threadIds }) => threadIds.includes(id));
      if (owner && !isDaemon(owner)) await this.list(id, owner, isFirst ? 'earlier' : 'resumed');
    }
  }

  /** Gives a thread up, as when the daemon has taken it over. */
  release(id: string): void {
    const outsider = this.outsiders.get(id);
    if (outsider) this.drop(id, outsider);
  }

  private lockedThreads(): string[] {
    const folder = join(this.profile.folder, LOCKS_FOLDER);
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return names.filter((name) => !name.startsWith('.')).map((name) => basename(name, '.lock'));
  }

  private drop(id: string, outsider: Outsider): void {
    this.outsiders.delete(id);
    if (outsider.phase === 'listed') outsider.conversation.close();
    this.profile.hub.setProblem(`Codex session ${id}`, undefined);
  }

  /** `age` says what the rollout holds already: only news, the time before the relay, or a past. */
  private async list(
    id: string,
    owner: CodexProcess,
    age: 'new' | 'earlier' | 'resumed',
  ): Promise<void> {
    this.outsiders.set(id, { phase: 'unused', owner });
    const path = findRollout(this.profile.folder, id);
    const header = path ? await readHeader(path) : {};
    if (!path || !header.id) return;
    const offset = age === 'new' ? 0 : sizeOf(path);
    const past = await latestFacts(path, offset);
    if (!this.outsiders.has(id)) return;

    const folder = asString(header.cwd) ?? owner.folder ?? '';
    const isUnattended = header.source === 'exec';
    const conversation = new Conversation(this.profile, {
      ...{ id, folder, isUnattended },
      parentId: asString(header.parent_thread_id),
      name: asString(header.agent_nickname),
    });
    this.outsiders.set(id, { phase: 'listed', owner, conversation });
    const why = isUnattended ? 'is run by a script' : whyOutside(owner);
    conversation.handle.describe({ facts: { 'Watch only': `It ${why}.` } });
    const terminal = Terminal.of(owner.pid, folder);
    if (terminal) conversation.handle.setTerminal(terminal);

    // Only a turn under way can wait on an approval, and a script's never does.
    const problem = `A Codex in ${basename(folder)} ${why}, so its approvals cannot be seen. Check its terminal.`;
    const report = (): void => {
      const mayWait = !isUnattended && sessionStateOf(conversation.state) === 'running';
      this.profile.hub.setProblem(`Codex session ${id}`, mayWait ? problem : undefined);
    };
    conversation.recall(past, { isResumed: age === 'resumed' });
    report();
    conversation.follow(path, offset, (row, events) => {
      const fact = factOfRow(row);
      if (fact) conversation.apply(fact);
      // An item is saved only when it ends, so the start of a call comes from what the model sent.
      if (row.type === 'response_item') for (const one of events) conversation.handle.publish(one);
      report();
    });
  }
}
