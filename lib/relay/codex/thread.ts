import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as v from 'valibot';
import { asArray, asRecord, type JsonRecord } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import type { Hub } from '../core/hub';
import { Refusal } from '../core/refusal';
import { summarize } from '../core/session-summary';
import { branchOf, describeFolder, TITLE_LENGTH } from '../core/workspace';
import { describeNotification } from './events';
import { ThreadRequests } from './requests';
import type { Message, Rpc } from './rpc';
import { tmuxWindowsIn } from './tmux';
import { LAST_TURN, notificationsOf, TurnTracker } from './turn-tracker';

const RETRY_MS = 150;
const MAX_TRIES_FOR_ENDING = 20;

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
  private hasBeenActive = false;
  private readonly turns = new TurnTracker();

  constructor(
    private readonly hub: Hub,
    private readonly rpc: Rpc,
    private readonly info: ThreadInfo,
  ) {
    const { id, cwd = '', parentThreadId: parentId } = info;
    const name = info.name || info.agentNickname || oneLine(info.preview ?? '', TITLE_LENGTH);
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
    if (!this.turns.accept(message)) return;
    this.requests.onNotification(message);
    const event = describeNotification(message);
    const prompt = event.steps?.find(({ label }) => label === 'user')?.text;
    if (prompt && !this.hasTitle) event.session = { title: oneLine(prompt, TITLE_LENGTH) };
    this.hasTitle ||= Boolean(event.session?.title);
    this.hub.publish(this.info.id, { ...event, type: method, raw: params });
  }

  close(): void {
    this.isClosed = true;
    this.requests.closeAll();
    this.interruptTurn();
    this.hub.removeSession(this.info.id);
  }

  private onStatus({ type, activeFlags }: JsonRecord): void {
    this.isActive = type === 'active';
    this.hasBeenActive ||= this.isActive;
    if (!this.turns.latestId)
      this.hub.describe(this.info.id, { state: this.isActive ? 'running' : 'idle' });
    this.requests.onWaiting(asArray(activeFlags).length > 0);
    this.syncing = this.syncing
      .then(() => (this.isActive ? this.join() : this.leave()))
      .catch(console.error);
  }

  private async join(): Promise<void> {
    const params = { threadId: this.info.id, excludeTurns: true, initialTurnsPage: LAST_TURN };
    while (this.isActive && !this.isSubscribed && !this.isClosed) {
      const joining = this.rpc.call('thread/resume', params).then(({ initialTurnsPage }) => {
        this.isSubscribed = true;
        for (const message of notificationsOf(initialTurnsPage)) this.onMessage(message);
        void this.locate();
      });
      // Only that page holds the diff of an edit that began to wait before we joined.
      this.requests.holdUntil(joining);
      // A thread cannot be joined until its first turn has been written to disk.
      await joining.catch(() => setTimeout(RETRY_MS));
    }
  }

  private async leave(): Promise<void> {
    const threadId = this.info.id;
    for (let tries = 0; tries < MAX_TRIES_FOR_ENDING; tries++) {
      // A thread that has had no turn has none to list.
      const page = await this.rpc
        .call('thread/turns/list', { threadId, ...LAST_TURN })
        .catch(() => ({}));
      if (this.isActive || this.isClosed) return;
      const messages = notificationsOf(page);
      if (this.hasBeenActive) for (const message of messages) this.onMessage(message);
      else this.describeEarlierTurn(messages);
      if (!this.turns.openId) break;
      await setTimeout(RETRY_MS);
    }
    if (this.isActive) return;
    this.interruptTurn();
    // Also when we did not subscribe: Codex does that for us in a sub-agent's thread.
    this.isSubscribed = false;
    await this.rpc.call('thread/unsubscribe', { threadId });
  }

  /** A turn that ended before we knew the thread fills its row, and is no news. */
  private describeEarlierTurn(messages: Message[]): void {
    const steps = messages.flatMap((message) => describeNotification(message).steps ?? []);
    const { id, prompt, lastMessage } = summarize({ id: this.info.id }, Date.now(), steps);
    this.hub.describe(id, { prompt, lastMessage });
  }

  private interruptTurn(): void {
    const id = this.turns.openId;
    if (!id) return;
    this.turns.openId = undefined;
    this.hub.publish(this.info.id, {
      type: 'relay/interrupted',
      family: 'run',
      summary: 'Codex left this turn without an end',
      steps: [{ kind: 'turn', id, action: 'end', ending: 'interrupted' }],
    });
  }

  private async locate(): Promise<void> {
    const { id, cwd, model } = this.info;
    if (!cwd) return;
    const [branch, windows] = await Promise.all([branchOf(cwd), tmuxWindowsIn(cwd)]);
    this.hub.describe(id, { branch, facts: { Model: model, 'tmux window': windows.join(' or ') } });
  }

  private async stop(): Promise<void> {
    const turnId = this.turns.openId;
    if (!turnId) throw new Refusal('The session is not running.');
    await this.rpc.call('turn/interrupt', { threadId: this.info.id, turnId });
  }

  private async message(text: string): Promise<void> {
    if (!text.trim()) throw new Refusal('The message is empty.');
    const params = { threadId: this.info.id, input: [{ type: 'text', text }] };
    const expectedTurnId = this.turns.openId;
    if (expectedTurnId) await this.rpc.call('turn/steer', { ...params, expectedTurnId });
    else await this.rpc.call('turn/start', params);
  }
}
