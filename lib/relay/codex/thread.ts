import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as v from 'valibot';
import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import type { Hub } from '../core/hub';
import { Refusal } from '../core/refusal';
import { branchOf, describeFolder } from '../core/workspace';
import { describeNotification } from './events';
import { ThreadRequests } from './requests';
import type { Message, Rpc } from './rpc';
import { tmuxWindowsIn } from './tmux';

/** A thread cannot be joined until its first turn has been written to disk. */
const JOIN_RETRY_MS = 250;
const LAST_TURN = { limit: 1, itemsView: 'full' };

const text = v.fallback(v.optional(v.string()), undefined);
export const ThreadSchema = v.object({
  id: v.string(),
  name: text,
  preview: text,
  cwd: text,
  model: text,
  parentThreadId: text,
  agentNickname: text,
  threadSource: text,
  canAcceptDirectInput: v.optional(v.unknown()),
  status: v.optional(v.unknown()),
});

type ThreadInfo = v.InferOutput<typeof ThreadSchema>;

/**
 * One thread. The relay subscribes to it only while it is active, because a subscriber keeps a
 * thread loaded after its terminal has quit. What it missed meanwhile is read from the last turn.
 */
export class CodexThread {
  private readonly requests: ThreadRequests;
  private isActive = false;
  private isSubscribed = false;
  private isClosed = false;
  private hasTitle: boolean;
  private syncing = Promise.resolve();
  private turn?: { id: string; hasEnded: boolean; seen: Set<string> };

  constructor(
    private readonly hub: Hub,
    private readonly rpc: Rpc,
    private readonly info: ThreadInfo,
  ) {
    const { id, cwd = '', parentThreadId: parentId } = info;
    const name = info.name || info.agentNickname || oneLine(info.preview ?? '', 80);
    this.hasTitle = Boolean(name);
    const takesInput = info.canAcceptDirectInput !== false;
    this.requests = new ThreadRequests(hub, rpc, {
      id,
      folder: cwd,
      takesInput,
      isSubAgent: Boolean(parentId),
    });
    hub.addSession(
      {
        id,
        parentId,
        agent: 'Codex',
        title: name || basename(cwd) || 'Codex',
        ...describeFolder(cwd),
      },
      { stop: () => this.stop(), ...(takesInput && { message: (text) => this.message(text) }) },
    );
    this.onStatus(asRecord(info.status));
    void this.locate();
  }

  onMessage(message: Message): void {
    const { id, method, params } = message;
    if (id !== undefined) {
      this.requests.onRequest(message);
      return;
    }
    if (method === 'thread/status/changed') this.onStatus(asRecord(params.status));
    if (this.isRepeat(message)) return;
    this.requests.onNotification(message);
    const event = describeNotification(message);
    const prompt = event.steps?.find(({ label }) => label === 'user')?.text;
    if (prompt && !this.hasTitle) event.session = { title: oneLine(prompt, 80) };
    this.hasTitle ||= Boolean(event.session?.title);
    this.hub.publish(this.info.id, { ...event, type: method, raw: params });
  }

  close(): void {
    this.isClosed = true;
    this.requests.closeAll();
    if (this.turn && !this.turn.hasEnded) {
      this.hub.publish(this.info.id, {
        type: 'relay/interrupted',
        family: 'run',
        summary: 'Codex stopped during this turn',
        steps: [{ kind: 'turn', id: this.turn.id, action: 'end', ending: 'interrupted' }],
      });
    }
    this.hub.removeSession(this.info.id);
  }

  private onStatus({ type, activeFlags }: JsonRecord): void {
    this.isActive = type === 'active';
    this.requests.onWaiting(asArray(activeFlags).length > 0);
    this.syncing = this.syncing.then(() => this.sync()).catch(console.error);
  }

  private async sync(): Promise<void> {
    const threadId = this.info.id;
    while (this.isActive && !this.isSubscribed && !this.isClosed) {
      try {
        const params = { threadId, excludeTurns: true, initialTurnsPage: LAST_TURN };
        // Only this page holds the diff of an edit that began to wait before we joined.
        const joining = this.rpc.call('thread/resume', params);
        this.requests.holdUntil(
          joining.then(({ initialTurnsPage }) => this.catchUp(initialTurnsPage)),
        );
        await joining;
        this.isSubscribed = true;
        void this.locate();
      } catch {
        await setTimeout(JOIN_RETRY_MS);
      }
    }
    if (this.isActive || this.isClosed) return;
    // A thread that has had no turn has none to list.
    const page = await this.rpc
      .call('thread/turns/list', { threadId, ...LAST_TURN })
      .catch(() => ({}));
    if (this.isActive) return;
    this.catchUp(page);
    // A sub-agent's thread has us for a subscriber without our asking.
    this.isSubscribed = false;
    await this.rpc.call('thread/unsubscribe', { threadId });
  }

  /** Plays a turn as the notifications that a subscriber would have had. */
  private catchUp(page: unknown): void {
    const [found] = asArray(asRecord(page).data);
    if (!found) return;
    const { items, ...turn } = asRecord(found);
    const play = (method: string, params: JsonRecord): void =>
      this.onMessage({ method, params: { threadId: this.info.id, ...params } });
    play('turn/started', { turn });
    for (const item of asArray(items)) {
      const isOpen = asRecord(item).status === 'inProgress';
      play(isOpen ? 'item/started' : 'item/completed', { turnId: turn.id, item });
    }
    if (turn.status !== 'inProgress') play('turn/completed', { turn });
  }

  /** Whether both the stream and a page have told of this. Keeps track of the turn. */
  private isRepeat({ method, params }: Message): boolean {
    if (!/^(turn|item)\/(started|completed)$/.test(method)) return false;
    const id = asString(asRecord(params.turn ?? params.item).id) ?? '';
    if (method.startsWith('turn/') && id !== this.turn?.id) {
      this.turn = { id, hasEnded: false, seen: new Set() };
    }
    if (!this.turn) return false;
    const { seen } = this.turn;
    if (seen.has(`${method} ${id}`) || seen.has(`item/completed ${id}`)) return true;
    seen.add(`${method} ${id}`);
    this.turn.hasEnded ||= method === 'turn/completed';
    return false;
  }

  private async locate(): Promise<void> {
    const { id, cwd, model } = this.info;
    if (!cwd) return;
    const [branch, windows] = await Promise.all([branchOf(cwd), tmuxWindowsIn(cwd)]);
    this.hub.describe(id, { branch, facts: { Model: model, 'tmux window': windows.join(' or ') } });
  }

  private async stop(): Promise<void> {
    if (!this.turn || this.turn.hasEnded) throw new Refusal('The session is not running.');
    await this.rpc.call('turn/interrupt', { threadId: this.info.id, turnId: this.turn.id });
  }

  private async message(text: string): Promise<void> {
    if (!text.trim()) throw new Refusal('The message is empty.');
    const params = { threadId: this.info.id, input: [{ type: 'text', text }] };
    if (!this.turn || this.turn.hasEnded) await this.rpc.call('turn/start', params);
    else await this.rpc.call('turn/steer', { ...params, expectedTurnId: this.turn.id });
  }
}
