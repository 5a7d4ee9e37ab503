import { asRecord } from '@/lib/model/json';
import { hashOf } from '@/lib/protocol/relay';

const MAX_CALLS = 200;

/** Hears that a call is no longer asked about, and whether it was allowed if that is known. */
type Listener = (wasAllowed?: boolean) => void;

export interface ToolCall {
  /** Unknown until the transcript has told of the call. */
  id?: string;
  key: string;
  listener?: Listener;
  outcome?: { wasAllowed?: boolean };
  endedAt?: number;
}

function keyOf(name: unknown, input: unknown): string {
  // An answer changes the input of these two, and only one of each waits at a time.
  const isRewritten = name === 'AskUserQuestion' || name === 'ExitPlanMode';
  const fields = isRewritten ? [] : Object.entries(asRecord(input));
  fields.sort(([a], [b]) => a.localeCompare(b));
  return hashOf(JSON.stringify([name, fields]));
}

/**
 * One agent's tool calls, tied to its requests. A request has no call id, and can come before or
 * after the transcript tells of its call, so they are matched by tool and input.
 */
export class ToolCalls {
  private readonly calls: ToolCall[] = [];

  /** Ties a request to its call. `listener` hears at once if the call has gone on without it. */
  follow(name: unknown, input: unknown, askedAt: number, listener: Listener): ToolCall {
    const key = keyOf(name, input);
    const call =
      this.calls.find(
        (one) => one.key === key && !one.listener && (one.endedAt ?? askedAt) >= askedAt,
      ) ?? this.add(key);
    call.listener = listener;
    if (call.outcome) listener(call.outcome.wasAllowed);
    return call;
  }

  /** The model has made a call. */
  onUse(id: string, name: unknown, input: unknown): ToolCall {
    const key = keyOf(name, input);
    const call =
      this.find(id) ?? this.calls.find((one) => one.key === key && !one.id) ?? this.add(key);
    call.id = id;
    return call;
  }

  /** The call may run. A call that only reads gets no such row. */
  onStart(id: string, name: unknown, input: unknown): void {
    this.report(this.onUse(id, name, input), true);
  }

  onResult(id: string, time: number, result: { denied?: boolean; failed?: boolean }): void {
    const call = this.find(id);
    if (!call) return;
    call.endedAt = time;
    // A call can fail before or after it was allowed.
    if (!call.outcome) this.report(call, result.failed ? undefined : !result.denied);
  }

  /** A request whose call was never recorded must not claim the next turn's identical call. */
  onTurnEnd(): void {
    this.calls.splice(0, Infinity, ...this.calls.filter(({ id }) => id !== undefined));
  }

  private report(call: ToolCall, wasAllowed?: boolean): void {
    call.outcome = { wasAllowed };
    call.listener?.(wasAllowed);
  }

  private find(id: string): ToolCall | undefined {
    return this.calls.find((call) => call.id === id);
  }

  private add(key: string): ToolCall {
    const call = { key };
    if (this.calls.push(call) > MAX_CALLS) this.calls.shift();
    return call;
  }
}
