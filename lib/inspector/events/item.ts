import type { ItemKind, Step } from '@/lib/model/decoder';
import type { FileChange } from '@/lib/model/request';
import type { Usage } from '@/lib/model/session';
import type { InspectedSession } from './session';

export interface Interval {
  from: number;
  to: number;
}

/** A turn, message, call or request, put together from its events. */
export interface Item extends Omit<Step, 'action' | 'kind'> {
  /** An `ending` stands where its turn ended, and a `change` is one that no call or request carries. */
  kind: ItemKind | 'ending' | 'change' | 'gap';
  session: InspectedSession;
  turn?: Item;
  /** Indexes of events. `end` is absent unless its end was seen. */
  first: number;
  last: number;
  end?: number;
  startedAt?: number;
  endedAt?: number;
  /** For an item whose start has no time: the first time at which it is known to be under way. */
  seenAt?: number;
  /** Why it is no longer open though its end was not seen, and the last time that it was. */
  leftOpen?: { by: 'turn' | 'gap'; at?: number };
  /** A turn that no event has named. Work that went on after a gap shows that there was one. */
  isAssumed?: boolean;
  /** The person reverted its turn. */
  isUndone?: boolean;
  changes?: FileChange[];
  /** A call's request. */
  request?: Item;
  /** The event in which we posted a request's answer. */
  answer?: number;
  /** A turn's number in the log, its tokens and its items. Its `last` is the last event of any of them. */
  number?: number;
  usage?: Usage;
  members?: Item[];
}

export function isPrompt({ kind, label }: Pick<Item, 'kind' | 'label'>): boolean {
  return kind === 'message' && label === 'user';
}

export function applyStep(item: Item, step: Step): void {
  const appends = step.action === 'delta';
  if (step.text !== undefined) item.text = appends ? (item.text ?? '') + step.text : step.text;
  if (step.ending === 'finished' && item.ending) return;
  if (step.output !== undefined)
    item.output = appends ? (item.output ?? '') + step.output : step.output;
  item.label = step.label ?? item.label;
  if (appends) return;
  item.ending = step.ending ?? item.ending;
  item.resolution = step.resolution ?? item.resolution;
  item.callId = step.callId ?? item.callId;
  item.childSessionId = step.childSessionId ?? item.childSessionId;
  item.exitCode = step.exitCode ?? item.exitCode;
  item.failed = item.ending === 'failed' || (step.failed ?? item.failed);
  item.denied = step.denied ?? item.denied;
  item.byUser = step.byUser ?? item.byUser;
  item.durationMs = step.durationMs ?? item.durationMs;
}

export function addUsage(sum: Usage | undefined, more: Usage): Usage {
  const hasCost = sum?.cost !== undefined || more.cost !== undefined;
  return {
    input: (sum?.input ?? 0) + more.input,
    output: (sum?.output ?? 0) + more.output,
    cost: hasCost ? (sum?.cost ?? 0) + (more.cost ?? 0) : undefined,
  };
}
