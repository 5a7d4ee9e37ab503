import { EventEmitter, on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import type { JsonRecord } from '@/lib/model/json';
import { abridged } from '@/lib/records/record';
import { sizeOf } from '../../core/jsonl-follower';
import { isForPerson } from '../cards';
import { Conversation, type Profile } from '../conversation';
import { describeNotification } from '../events';
import { factOf, factsOfTurn, itemsOf, statusFact } from '../facts';
import { factOfRow } from '../rollout/files';
import type { Fact } from '../state/fact';
import { type ThreadState, waitsUnseen } from '../state/thread-state';
import { isUpkeep, openTurnId } from '../state/turns';
import { RequestSchema, readNotification, type ThreadInfo, type Turn } from '../wire';
import type { Message, Rpc } from './rpc';
import { Steering } from './steering';

const ONE_TURN = { limit: 1, itemsView: 'full' } as const;
const RETRY_MS = 150;
const MAX_RETRY_MS = 5_000;
const MAX_TRIES_FOR_ENDING = 20;
const MAX_MISSED_TURNS = 5;
/** A thread that waits has sent its request by now, if it is one that we know. */
const REQUEST_OVERDUE_MS = 2_000;
const MAX_CATCH_UP_MS = 3_000;

/** What the turns on the first page are: from before the relay came, of a resumed thread, or news. */
export type Age = 'earlier' | 'resumed' | 'new';

/**
 * One thread on the daemon. The relay subscribes to it only while it is active, because a subscriber
 * keeps a thread and its commands alive after its terminal has quit. Pages of turns fill the gaps.
 */
export class DaemonThread {
  readonly conversation: Conversation;
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private link: 'apart' | 'subscribed' | 'closed' = 'apart';
  private syncing = Promise.resolve();
  private overdue?: NodeJS.Timeout;

  constructor(
    profile: Profile,
    private readonly rpc: Rpc,
    readonly info: ThreadInfo,
    private age: Age,
  ) {
    const { id, path, status } = info;
    const takesInput = info.canAcceptDirectInput !== false;
    const steering = new Steering(
      rpc,
      {
        id,
        state: () => this.state,
        apply: (fact) => this.apply(fact),
        catchUp: () => this.catchUp(),
        until: (test, timeoutMs) => this.until(test, timeoutMs),
      },
      takesInput,
    );
    this.conversation = new Conversation(
      profile,
      {
        id,
        folder: info.cwd ?? '',
        parentId: info.parentThreadId ?? undefined,
        name: info.name || info.agentNickname || undefined,
        firstPrompt: info.preview ?? undefined,
        model: info.model ?? undefined,
      },
      steering,
    );
    this.conversation.handle.setHandlers({
      stop: () => steering.stop(),
      message: takesInput ? (text) => steering.send({ text }) : undefined,
    });
    this.conversation.handle.describe({
      consequences: { stop: 'Ends the turn, and the commands that it started.' },
    });
    if (path) this.conversation.follow(path, sizeOf(path), (row) => this.onRow(row));
    this.apply(statusFact(status ?? { type: 'idle' }));
    this.sync();
  }

  /** Resolves once the requests that waited before the relay came are known. */
  async whenRead(): Promise<void> {
    await this.catchUp();
    await this.until((state) => !waitsUnseen(state), MAX_CATCH_UP_MS);
  }

  onMessage({ id, method, params }: Message): void {
    if (id !== undefined) {
      // An unknown request gets no reply at all. If it is for a person, the status says so.
      if (isForPerson(method))
        this.apply({
          type: 'request',
          request: { id, method, params: v.parse(RequestSchema, params) },
        });
      return;
    }
    const notification = readNotification(method, params);
    const fact = notification && factOf(notification, Date.now());
    if (fact) this.apply(fact);
    if (fact?.type === 'status') {
      if (fact.status !== 'idle' && this.age === 'resumed') this.age = 'new';
      this.sync();
    }
    if (notification?.method === 'thread/name/updated')
      this.conversation.rename(notification.params.threadName ?? undefined);
    // A page that came first has told the whole item, and a late delta would add to it.
    if (fact || this.state.turns.doneIds.some((done) => done === params.itemId)) return;
    const event = notification
      ? describeNotification(notification)
      : { family: 'state' as const, summary: method };
    this.conversation.handle.publish({ ...event, type: method, raw: abridged(params) });
  }

  close(): void {
    this.link = 'closed';
    clearTimeout(this.overdue);
    this.conversation.close();
  }

  private get state(): ThreadState {
    return this.conversation.state;
  }

  private apply(fact: Fact): void {
    if (this.link === 'closed') return;
    this.conversation.apply(fact);
    this.changes.emit('change');
    if (waitsUnseen(this.state)) {
      this.overdue ??= setTimeout(() => this.apply({ type: 'overdue' }), REQUEST_OVERDUE_MS);
    } else {
      clearTimeout(this.overdue);
      this.overdue = undefined;
    }
  }

  private async until(test: (state: ThreadState) => boolean, timeoutMs: number): Promise<boolean> {
    try {
      const changes = on(this.changes, 'change', { signal: AbortSignal.timeout(timeoutMs) });
      while (!test(this.state)) await changes.next();
      await changes.return?.();
      return true;
    } catch {
      return false;
    }
  }

  private async catchUp(): Promise<void> {
    await Promise.race([this.syncing, sleep(MAX_CATCH_UP_MS, undefined, { ref: false })]);
  }

  /** A command can end long after its turn, when only the rollout tells of it. */
  private onRow(row: JsonRecord): void {
    const fact = factOfRow(row);
    if (fact?.type !== 'item' || fact.item.type !== 'commandExecution') return;
    this.enqueue(() => {
      const { endedIds, running } = this.state.turns;
      const isKnown = running.some(({ item }) => item.id === fact.item.id);
      if (isKnown || endedIds.includes(fact.turnId)) this.apply(fact);
    });
  }

  private sync(): void {
    this.enqueue(() => (this.state.status === 'idle' ? this.leave() : this.join()));
  }

  /** Reads run one at a time, so that an older one never overrules a newer one. */
  private enqueue(task: () => void | Promise<void>): void {
    this.syncing = this.syncing.then(task).catch((error) => {
      if (this.link !== 'closed') console.error(`Could not read a thread of Codex: ${error}`);
    });
  }

  private async join(): Promise<void> {
    const threadId = this.info.id;
    const params = { threadId, excludeTurns: true, initialTurnsPage: ONE_TURN } as const;
    for (
      let pause = RETRY_MS;
      this.state.status !== 'idle' && this.link === 'apart';
      pause *= 1.5
    ) {
      // A thread cannot be joined until its first turn has been written to disk.
      const reply = await this.rpc.call('thread/resume', params).catch(() => undefined);
      if (!reply) {
        await sleep(Math.min(pause, MAX_RETRY_MS));
        continue;
      }
      if (this.link === 'apart') this.link = 'subscribed';
      this.take(reply.initialTurnsPage?.data ?? []);
      await this.readCommands();
    }
  }

  private async leave(): Promise<void> {
    const isAtRest = (): boolean => this.state.status === 'idle' && this.link !== 'closed';
    for (let tries = 0; tries < MAX_TRIES_FOR_ENDING && isAtRest(); tries++) {
      const turns = await this.readMissedTurns();
      // A subscriber hears a new turn's end itself, and a later page could run ahead of it.
      if (isAtRest() || this.link === 'apart') this.take(turns);
      if (!openTurnId(this.state.turns)) break;
      await sleep(RETRY_MS);
    }
    if (!isAtRest()) return;
    const turnId = openTurnId(this.state.turns);
    if (turnId) this.apply({ type: 'turn-ended', turnId, at: Date.now(), ending: 'interrupted' });
    this.link = 'apart';
    this.apply({ type: 'left' });
    // Also when we did not subscribe: Codex does that for us in a sub-agent's thread.
    await this.rpc.call('thread/unsubscribe', { threadId: this.info.id });
    await this.readCommands();
  }

  /** The turns since the last one that is known, oldest first. At first sight, the latest of work. */
  private async readMissedTurns(): Promise<Turn[]> {
    const missed: Turn[] = [];
    let cursor: string | null | undefined;
    do {
      // A thread that has had no turn has none to list.
      const page = await this.rpc
        .call('thread/turns/list', { threadId: this.info.id, cursor, ...ONE_TURN })
        .catch(() => undefined);
      const [turn] = page?.data ?? [];
      const { endedIds } = this.state.turns;
      if (!turn || endedIds.includes(turn.id)) break;
      missed.unshift(turn);
      const isFirstWork = endedIds.length === 0 && !itemsOf(turn).every(isUpkeep);
      const isOldest = isFirstWork || turn.id === openTurnId(this.state.turns);
      cursor = isOldest ? undefined : page?.nextCursor;
    } while (cursor && missed.length < MAX_MISSED_TURNS);
    return missed;
  }

  private take(turns: Turn[]): void {
    if (this.link === 'closed') return;
    const facts = turns.flatMap((turn) => factsOfTurn(turn, Date.now()));
    if (this.age === 'new') for (const fact of facts) this.apply(fact);
    else this.conversation.recall(facts, { isResumed: this.age === 'resumed' });
    this.age = 'new';
  }

  /** A page leaves out a command that is still running after its turn. */
  private async readCommands(): Promise<void> {
    const params = { threadId: this.info.id };
    const { data } = await this.rpc.call('thread/backgroundTerminals/list', params);
    const items = data.map(({ itemId, command }) => ({
      type: 'commandExecution',
      id: itemId,
      command,
    }));
    this.apply({ type: 'commands', items });
  }
}
