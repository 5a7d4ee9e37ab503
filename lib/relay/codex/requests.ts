import { EventEmitter, once } from 'node:events';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { Resolution } from '@/lib/model/resolution';
import { BoundedMap } from '../core/bounded-map';
import { prose, readCard, terminalCard } from '../core/card';
import type { Hub } from '../core/hub';
import { CARD_READERS } from './cards';
import type { Reply } from './cards/decisions';
import type { Message, Rpc } from './rpc';

const CONFIRM_TIMEOUT_MS = 5_000;
/** A thread that waits has sent its request by now, if it is one that we know. */
const REQUEST_OVERDUE_MS = 2_000;
const SUB_AGENT_HINT =
  'The dialog for a sub-agent stays up after an answer from here. A key pressed in it changes nothing.';

export interface ThreadContext {
  id: string;
  folder: string;
  takesInput: boolean;
  isSubAgent: boolean;
}

/** The requests of one thread. */
export class ThreadRequests {
  /** Our ids, by Codex's, which are small numbers that only hold for this connection. */
  private readonly open = new Map<unknown, string>();
  private readonly resolved = new BoundedMap<unknown, true>(200);
  private readonly resolutions = new EventEmitter();
  /** The items under way, and the approval that each has asked for. */
  private readonly items = new Map<unknown, { item: JsonRecord; approvalId?: string }>();
  private held: Promise<unknown> = Promise.resolve();
  private isWaiting = false;
  private overdue?: NodeJS.Timeout;
  /** The request that stands for one that we cannot read. */
  private unknownId?: string;

  constructor(
    private readonly hub: Hub,
    private readonly rpc: Rpc,
    private readonly thread: ThreadContext,
  ) {}

  /** Requests wait for this, because their cards need what it reads. */
  holdUntil(ready: Promise<unknown>): void {
    this.held = ready.catch(() => {});
  }

  onRequest(message: Message): void {
    void this.held.then(() => this.add(message));
  }

  onNotification({ method, params }: Message): void {
    const item = asRecord(params.item);
    if (method === 'serverRequest/resolved') this.onResolved(params.requestId);
    if (method === 'item/started') this.items.set(item.id, { ...this.items.get(item.id), item });
    if (method === 'item/completed') {
      const approvalId = this.items.get(item.id)?.approvalId;
      const resolution = resolutionOf(item);
      if (approvalId && resolution) this.hub.requests.confirm(approvalId, resolution);
      this.items.delete(item.id);
    }
    if (method === 'turn/completed') this.items.clear();
  }

  onWaiting(isWaiting: boolean): void {
    this.isWaiting = isWaiting;
    this.reviewUnknown();
  }

  closeAll(): void {
    clearTimeout(this.overdue);
    for (const id of this.open.values()) this.hub.requests.settle(id, 'withdrawn');
    this.open.clear();
  }

  private add(message: Message): void {
    const { id, method, params } = message;
    const read = CARD_READERS.get(method);
    // An unknown request gets no reply at all, and each subscription sends the open ones again.
    if (!read || this.open.has(id) || this.resolved.has(id)) return;
    const { folder, takesInput, isSubAgent } = this.thread;
    const entry = this.items.get(params.itemId);
    // Only an environment other than this machine is worth a line on the card.
    const fields = params.environmentId === 'local' ? { ...params, environmentId: null } : params;
    const context = { item: entry?.item, folder, takesInput };
    const card = readCard('Codex', params, () => read(fields, context));
    card.stepId = asString(params.turnId);
    if (isSubAgent) card.details.push(...prose('In the terminal', SUB_AGENT_HINT));
    const request = this.hub.requests.open({
      sessionId: this.thread.id,
      card,
      callId: asString(params.itemId),
      source: { type: method, raw: params },
      deliver: (reply) => this.deliver(message, reply),
    });
    this.open.set(id, request.id);
    if (entry && request.kind === 'approval') entry.approvalId = request.id;
    this.reviewUnknown();
  }

  private async deliver({ id, params }: Message, { result, note }: Reply): Promise<boolean> {
    if (note?.trim() && this.open.has(id)) {
      const input = [{ type: 'text', text: note }];
      await this.rpc.call('turn/steer', {
        threadId: this.thread.id,
        expectedTurnId: params.turnId,
        input,
      });
    }
    if (!this.open.has(id)) return false;
    this.rpc.reply(id, result);
    const signal = AbortSignal.timeout(CONFIRM_TIMEOUT_MS);
    await once(this.resolutions, `resolved ${id}`, { signal }).catch(() => {
      throw new Error('Codex has not confirmed the answer.');
    });
    return true;
  }

  private onResolved(codexId: unknown): void {
    const id = this.open.get(codexId);
    this.open.delete(codexId);
    this.resolved.set(codexId, true);
    this.resolutions.emit(`resolved ${codexId}`);
    if (id) this.hub.requests.settle(id);
    this.reviewUnknown();
  }

  private reviewUnknown(): void {
    clearTimeout(this.overdue);
    if (this.isWaiting && this.open.size === 0) {
      this.overdue = setTimeout(() => {
        const card = terminalCard('Codex is asking in its terminal');
        this.unknownId ??= this.hub.requests.open({ sessionId: this.thread.id, card }).id;
      }, REQUEST_OVERDUE_MS);
    } else if (this.unknownId) {
      this.hub.requests.settle(this.unknownId);
      this.unknownId = undefined;
    }
  }
}

/** Only the item tells how its approval ended. A failure without an exit code may be either. */
function resolutionOf({ status, exitCode }: JsonRecord): Resolution | undefined {
  if (status === 'declined') return 'denied-or-stopped';
  return status === 'completed' || typeof exitCode === 'number' ? 'allowed' : undefined;
}
