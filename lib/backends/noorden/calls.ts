import * as v from 'valibot';
import { asString } from '@/lib/model/json';
import { contentOf, type NoordenEvent, permissionOf, toolNameOf, toolUseIdOf } from './event';

const MAX_ANSWERS = 500;

/** A tool call that has no result yet. Plain JSON. */
export interface Call {
  id: string;
  name: string;
  input?: unknown;
  custom: boolean;
  /** What it waits for. A built-in tool that simply runs waits for nothing. */
  needs?: 'confirmation' | 'result';
  confirmed?: boolean;
  /** When it began to wait. */
  since: number;
  /** The event, when it names no id to answer to. */
  unreadable?: string;
}

/** What the log holds as the answer to a call. */
export interface Stored {
  decision?: string;
  text?: string;
  isError?: boolean;
}

const RequiresActionSchema = v.object({
  pendingToolCalls: v.array(v.object({ toolUseId: v.string(), name: v.optional(v.string()) })),
});

/** One session's open tool calls, as its events tell them. */
export class Calls {
  readonly open: Map<string, Call>;
  readonly confirmations = new Map<string, Stored>();
  readonly results = new Map<string, Stored>();
  /** Ended without an answer, by an interrupt or a refusal. */
  readonly #dropped = new Map<string, Stored>();
  /** A call was named whose start we did not see. */
  missesStart = false;

  constructor(
    open: Call[],
    private readonly allowWord: string,
  ) {
    this.open = new Map(open.map((call) => [call.id, call]));
  }

  take(event: NoordenEvent, now: number, interrupted: boolean): void {
    const { type, fields } = event;
    const id = toolUseIdOf(fields) ?? '';
    if (/^agent\.(custom_|mcp_)?tool_use$/.test(type)) this.#start(event, now);
    else if (type === 'session.requires_action') this.#require(event, now);
    else if (type === 'user.tool_confirmation')
      this.confirm(id, { decision: asString(fields.decision) }, now);
    else if (type === 'user.custom_tool_result')
      this.resolve(id, { text: contentOf(fields), isError: fields.isError === true });
    else if (/^agent\.(mcp_)?tool_result$/.test(type)) this.#finish(id);
    else if (type === 'session.status_running')
      this.drop((call) => Boolean(call.unreadable && call.needs));
    else if (type === 'user.interrupt' || type === 'session.status_terminated')
      this.drop(() => true);
    else if (type === 'session.status_idle') this.#pause(now, interrupted);
  }

  confirm(id: string, stored: Stored, now: number): void {
    const call = this.open.get(id);
    if (this.confirmations.has(id)) return;
    keep(this.confirmations, id, stored);
    if (!call) return;
    if (stored.decision !== this.allowWord) this.drop((other) => other === call);
    else
      Object.assign(call, {
        confirmed: true,
        needs: call.custom ? 'result' : undefined,
        since: now,
      });
  }

  resolve(id: string, stored: Stored): void {
    if (!this.results.has(id)) keep(this.results, id, stored);
    this.open.delete(id);
  }

  drop(matches: (call: Call) => boolean): void {
    for (const call of [...this.open.values()].filter(matches)) {
      keep(this.#dropped, call.id, {});
      this.open.delete(call.id);
    }
  }

  /** The calls that hold the session up, whoever is to answer them. */
  blocking(): Call[] {
    return [...this.open.values()].filter((call) => call.needs);
  }

  #isOver(id: string): boolean {
    return this.results.has(id) || this.#dropped.has(id);
  }

  #start({ type, fields, seq, frame }: NoordenEvent, now: number): void {
    const named = toolUseIdOf(fields) ?? asString(fields.id);
    const id = named ?? `event-${seq}`;
    const custom = type === 'agent.custom_tool_use';
    const permission = permissionOf(fields);
    if (permission === 'deny' || this.#isOver(id)) return;
    this.open.set(id, {
      id,
      custom,
      needs: permission === 'ask' ? 'confirmation' : custom ? 'result' : undefined,
      since: now,
      unreadable: named === undefined ? frame.data : undefined,
      ...this.open.get(id),
      name: toolNameOf(fields),
      input: fields.input ?? null,
    });
  }

  #require({ fields, seq, frame }: NoordenEvent, since: number): void {
    if (fields.reason !== 'custom_tool') return;
    const waits = { custom: true, needs: 'result', since } as const;
    if (!v.is(RequiresActionSchema, fields)) {
      if ([...this.open.values()].some((call) => call.custom)) return;
      const id = `event-${seq}`;
      this.open.set(id, { ...waits, id, name: 'a tool', unreadable: frame.data });
      return;
    }
    for (const { toolUseId: id, name = 'a tool' } of fields.pendingToolCalls) {
      if (this.open.has(id) || this.#isOver(id)) continue;
      this.missesStart = true;
      this.open.set(id, { ...waits, id, name });
    }
  }

  /** A result that names no call belongs to the oldest built-in one. */
  #finish(id: string): void {
    const guess = (call: Call): boolean => !call.custom && (!id || Boolean(call.unreadable));
    const call = this.open.get(id) ?? [...this.open.values()].find(guess);
    if (call?.custom) this.drop((other) => other === call);
    else if (call) this.open.delete(call.id);
  }

  /** No event announces a confirmation, but a call that leaves its session idle must want one. */
  #pause(now: number, interrupted: boolean): void {
    this.drop((call) => !call.custom && !call.needs && interrupted);
    for (const call of this.open.values()) {
      if (!call.needs && !call.confirmed)
        Object.assign(call, { needs: 'confirmation', since: now });
    }
  }
}

function keep(answers: Map<string, Stored>, id: string, stored: Stored): void {
  answers.set(id, stored);
  if (answers.size > MAX_ANSWERS) answers.delete(answers.keys().next().value ?? '');
}
