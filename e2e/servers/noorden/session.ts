import { Outlet } from '../outlet';
import { type PostedEvent, Refusal } from './posts';

const HEARTBEAT_MS = 15_000;

export interface EventBody {
  type: string;
  [field: string]: unknown;
}

export type StoredEvent = EventBody & { seq: number; createdAt: string };

export interface SessionOptions {
  id?: string;
  title?: string;
  agentId?: string;
  /** Makes it a sub-agent's session, which never emits `session.requires_action`. */
  parentId?: string;
  /** `running` unless given. With `new`, the log starts empty. */
  status?: 'new' | 'running' | 'idle';
}

/** `agent.tool_use` and `agent.mcp_tool_use` wait for a confirmation, a custom tool for a result. */
type CallType = 'agent.tool_use' | 'agent.mcp_tool_use' | 'agent.custom_tool_use';

function frameOf(event: StoredEvent): string {
  return `id: ${event.seq}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

/** One session's log, and an agent that waits for its calls to be answered. */
export class SimulatedSession {
  readonly events: StoredEvent[] = [];
  readonly pending = new Map<string, CallType>();
  status = 'idle';
  readonly #keys = new Set<string>();
  #outlets: Outlet[] = [];

  constructor(
    readonly id: string,
    readonly options: SessionOptions,
  ) {
    const { status = 'running' } = options;
    if (status !== 'new') this.emit({ type: `session.status_${status}` });
  }

  get agentId(): string {
    return this.options.agentId ?? 'agent_main';
  }

  get streams(): Outlet[] {
    return this.#outlets.filter(({ open }) => open);
  }

  /** The events after `afterSeq`, then live ones. */
  subscribe(afterSeq: number): Response {
    const outlet = new Outlet(':\n\n', HEARTBEAT_MS);
    this.#outlets = [...this.streams, outlet];
    outlet.write(`:\n\n${this.events.slice(afterSeq).map(frameOf).join('')}`);
    return outlet.response;
  }

  emit(body: EventBody): StoredEvent {
    const event = { ...body, seq: this.events.length + 1, createdAt: new Date().toISOString() };
    this.events.push(event);
    this.status = /^session\.status_(.+)/.exec(body.type)?.[1] ?? this.status;
    if (this.status === 'terminated') this.pending.clear();
    for (const outlet of this.#outlets) outlet.write(frameOf(event));
    return event;
  }

  ask(call: { type: CallType; toolUseId: string; name: string } & EventBody): void {
    const { type, toolUseId, name } = call;
    this.#become('running');
    this.emit(call);
    // Nobody answers a sub-agent's custom tool, so it does not pause for one.
    if (type === 'agent.custom_tool_use' && this.options.parentId) return;
    this.pending.set(toolUseId, type);
    if (type === 'agent.custom_tool_use') {
      this.emit({
        type: 'session.requires_action',
        sessionId: this.id,
        agentId: this.agentId,
        agentVersion: 1,
        reason: 'custom_tool',
        pendingToolCalls: [{ toolUseId, name }],
      });
    }
    this.#become('idle');
  }

  /** False for a repeated idempotency key, which is acknowledged and not stored. */
  accept(event: PostedEvent): boolean {
    const key = event.idempotencyKey;
    if (key && this.#keys.has(key)) return false;
    if (this.status === 'terminated') throw new Refusal(409, 'The session has terminated.');
    if ('toolUseId' in event) this.#answer(event);
    else {
      this.emit(event);
      if (event.type === 'user.interrupt') this.pending.clear();
      if (this.pending.size === 0) this.#become(event.type === 'user.message' ? 'running' : 'idle');
    }
    if (key) this.#keys.add(key);
    return true;
  }

  #answer(event: Extract<PostedEvent, { toolUseId: string }>): void {
    const { toolUseId } = event;
    const asked = this.pending.get(toolUseId);
    const isResult = event.type === 'user.custom_tool_result';
    if (!asked || isResult !== (asked === 'agent.custom_tool_use')) {
      throw new Refusal(409, `${toolUseId} does not wait for this answer.`);
    }
    this.pending.delete(toolUseId);
    this.emit(event);
    if (this.pending.size === 0) this.#become('running');
    if (isResult) return;
    const isError = event.decision === 'deny';
    const content = [{ type: 'text', text: isError ? 'Denied.' : 'Done.' }];
    this.emit({ type: asked.replace(/use$/, 'result'), toolUseId, content, isError });
  }

  #become(status: 'running' | 'idle'): void {
    if (this.status !== status) this.emit({ type: `session.status_${status}` });
  }
}
