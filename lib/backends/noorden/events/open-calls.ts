import * as v from 'valibot';
import { asRecord, asString } from '@/lib/model/json';
import {
  contentOf,
  errorOf,
  type NoordenEvent,
  permissionOf,
  toolNameOf,
  toolUseIdOf,
} from './event';

const MAX_ANSWERS = 500;
const TOOL_USE = /^agent\.(custom_|mcp_)?tool_use$/;

/** A tool call that has no result yet. Plain JSON. */
export interface Call {
  id: string;
  name: string;
  /** Undefined until the event that holds it has been read. */
  input?: unknown;
  /** The `seq` of that event, if we have seen it. */
  seq?: number;
  custom: boolean;
  /** What it waits for. A tool that simply runs waits for nothing. */
  needs?: 'confirmation' | 'result';
  /** Only the session's pause suggests that it wants a confirmation. */
  isGuess?: boolean;
  /** When it began to wait. */
  since: number;
  /** The event, when it names no id to answer to. */
  unreadable?: string;
}

/** What the log holds as the answer to a call. */
export interface StoredAnswer {
  decision?: string;
  text?: string;
  isError?: boolean;
}

const RequiresActionSchema = v.object({
  pendingToolCalls: v.array(v.object({ toolUseId: v.string(), name: v.optional(v.string()) })),
});

/** One session's open tool calls, as its events tell them. */
export class OpenCalls {
  readonly open: Map<string, Call>;
  readonly confirmations = new Map<string, StoredAnswer>();
  readonly results = new Map<string, StoredAnswer>();

  constructor(
    open: Call[],
    private readonly allowWord: string,
  ) {
    this.open = new Map(open.map((call) => [call.id, call]));
  }

  /** The calls that hold the session up, whoever is to answer them. */
  blocking(): Call[] {
    return [...this.open.values()].filter((call) => call.needs);
  }

  apply(event: NoordenEvent, now: number): void {
    const { type, fields } = event;
    if (TOOL_USE.test(type)) this.#start(event, now);
    else if (type === 'session.requires_action') this.#require(event, now);
    else if (/^agent\.(mcp_)?tool_result$/.test(type)) this.#finish(toolUseIdOf(fields));
    else if (type === 'session.status_idle') this.#pause(event, now);
    else if (type === 'session.status_running') this.#drop((call) => call.unreadable && call.needs);
    else if (type === 'user.interrupt' || type === 'session.status_terminated') this.open.clear();
    else if (type === 'session.error' && errorOf(fields).fatal) this.open.clear();
    else if (type === 'agent.message' || type === 'session.error') this.#dropUnmarked();
    else this.#applyAnswer(event);
  }

  /** Takes what an event from before the cursor says about the calls that are open now. */
  complete(event: NoordenEvent): void {
    const call = this.open.get(toolUseIdOf(event.fields) ?? asString(event.fields.id) ?? '');
    if (call && TOOL_USE.test(event.type)) Object.assign(call, describe(event));
    else if (call && event.type === 'user.custom_tool_result') this.#applyAnswer(event);
  }

  confirm(id: string, stored: StoredAnswer): void {
    if (this.confirmations.has(id)) return;
    keep(this.confirmations, id, stored);
    const call = this.open.get(id);
    if (stored.decision !== this.allowWord) this.open.delete(id);
    else if (call?.needs === 'confirmation')
      Object.assign(call, { needs: undefined, isGuess: false });
  }

  resolve(id: string, stored: StoredAnswer): void {
    if (!this.results.has(id)) keep(this.results, id, stored);
    this.open.delete(id);
  }

  #applyAnswer({ type, fields }: NoordenEvent): void {
    const id = toolUseIdOf(fields) ?? '';
    if (type === 'user.tool_confirmation')
      this.confirm(id, { decision: asString(fields.decision) });
    else if (type === 'user.custom_tool_result')
      this.resolve(id, { text: contentOf(fields), isError: fields.isError === true });
  }

  #drop(matches: (call: Call) => unknown): void {
    for (const call of [...this.open.values()].filter(matches)) this.open.delete(call.id);
  }

  /** The agent has moved on, or paused for another reason, so these wait for nobody. */
  #dropUnmarked(): void {
    this.#drop((call) => !call.custom && (!call.needs || call.isGuess));
  }

  #start(event: NoordenEvent, since: number): void {
    const { type, fields, seq, frame } = event;
    const named = toolUseIdOf(fields) ?? asString(fields.id);
    const id = named ?? `event-${seq}`;
    const permission = permissionOf(fields);
    if (permission === 'deny' || this.results.has(id)) return;
    this.open.set(id, {
      id,
      since,
      custom: type === 'agent.custom_tool_use',
      needs: permission === 'ask' ? 'confirmation' : undefined,
      unreadable: named === undefined ? frame.data : undefined,
      ...this.open.get(id),
      ...describe(event),
    });
  }

  /** Only this event says that someone is expected to give a custom tool's result. */
  #require({ fields, seq, frame }: NoordenEvent, since: number): void {
    if (fields.reason !== 'custom_tool') {
      this.#dropUnmarked();
      return;
    }
    const waits = { custom: true, needs: 'result', since } as const;
    const unreadable = { toolUseId: `event-${seq}`, name: undefined };
    const pending = v.is(RequiresActionSchema, fields) ? fields.pendingToolCalls : [unreadable];
    for (const call of pending) {
      const { toolUseId: id, name = 'a tool' } = call;
      const known = this.open.get(id);
      if (known?.needs || this.results.has(id)) continue;
      const raw = call === unreadable ? { unreadable: frame.data, input: null } : {};
      this.open.set(id, { id, name, ...raw, ...known, ...waits });
    }
  }

  /** A result that names no call belongs to the oldest built-in one. */
  #finish(id = ''): void {
    const guess = (call: Call): boolean => !call.custom && (!id || Boolean(call.unreadable));
    this.open.delete((this.open.get(id) ?? [...this.open.values()].find(guess))?.id ?? '');
  }

  /** No event announces a confirmation, but a call that itself leaves its session idle must want one. */
  #pause({ fields }: NoordenEvent, since: number): void {
    const stop = fields.stopReason ?? fields.stop_reason;
    if ((asRecord(stop).type ?? stop ?? 'requires_action') !== 'requires_action')
      this.#dropUnmarked();
    for (const call of this.open.values()) {
      if (!call.custom && !call.needs && !this.confirmations.has(call.id))
        Object.assign(call, { needs: 'confirmation', isGuess: true, since });
    }
  }
}

function describe({ fields, seq }: NoordenEvent): Pick<Call, 'name' | 'input' | 'seq'> {
  return { name: toolNameOf(fields), input: fields.input ?? null, seq };
}

function keep(answers: Map<string, StoredAnswer>, id: string, stored: StoredAnswer): void {
  answers.set(id, stored);
  if (answers.size > MAX_ANSWERS) answers.delete(answers.keys().next().value ?? '');
}
