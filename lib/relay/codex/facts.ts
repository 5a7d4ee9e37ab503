// From what the daemon says to the facts that move a thread's state.
import * as v from 'valibot';
import { parseBash } from '@/lib/cards/shell/bash';
import { asRecord, asString } from '@/lib/model/json';
import type { Ending } from '@/lib/model/session';
import { parseJson } from '@/lib/model/text';
import { commandText } from '@/lib/records/codex/saved-item';
import type { Fact } from './state/fact';
import {
  type Item,
  ItemSchema,
  type Notification,
  type Status,
  type Turn,
  type TurnError,
} from './wire';

const ENDINGS: Partial<Record<string, Ending>> = { interrupted: 'stopped', failed: 'failed' };
/** A longer command is shown as the daemon sent it, which spares parsing it. */
const MAX_UNWRAPPED_LENGTH = 20_000;

/** A model server's error can come as its whole JSON body, and a retry's cause only in the details. */
export function reasonOf({ message, additionalDetails }: TurnError): string {
  const plain = (text: string): string =>
    asString(asRecord(asRecord(parseJson(text)).error).message) ?? text;
  return additionalDetails ? `${plain(message)}: ${plain(additionalDetails)}` : plain(message);
}

/** Codex gives a turn's times in whole seconds. Within that second, the present is more exact. */
function timeOf(seconds: number | null | undefined, now: number): number {
  return seconds ? Math.min(Math.max(now, seconds * 1_000), seconds * 1_000 + 999) : now;
}

/** The daemon sends `/bin/bash -lc 'make'` for what the terminal shows as `make`. */
function withoutShell(item: Item): Item {
  if (!item.command || item.command.length > MAX_UNWRAPPED_LENGTH) return item;
  const words = parseBash(item.command).pipelines[0]?.[0]?.words ?? [];
  const script = commandText(words);
  return script === words[2] ? { ...item, command: script } : item;
}

function itemFact(turnId: string, item: Item, isDone: boolean, now: number): Fact {
  const at = (isDone ? item.completedAtMs : item.startedAtMs) ?? now;
  return { type: 'item', turnId, at, item: withoutShell(item), isDone };
}

function endOf({ id, status, error, completedAt }: Turn, now: number): Fact {
  const ending = ENDINGS[status] ?? 'finished';
  const reason = error ? reasonOf(error) : undefined;
  return { type: 'turn-ended', turnId: id, at: timeOf(completedAt, now), ending, error: reason };
}

export function statusFact({ type, activeFlags }: Status): Fact {
  if (type !== 'active') return { type: 'status', status: 'idle' };
  return { type: 'status', status: activeFlags?.length ? 'waiting' : 'active' };
}

export function itemsOf({ items }: Turn): Item[] {
  return items.flatMap((raw) => {
    const parsed = v.safeParse(ItemSchema, raw);
    return parsed.success ? [parsed.output] : [];
  });
}

/**
 * A turn on a page, as a subscriber would have heard it. A thread goes idle a moment before its
 * turn's end is recorded, and until then the page calls the turn `interrupted`, without a time.
 */
export function factsOfTurn(turn: Turn, now: number): Fact[] {
  const items = itemsOf(turn);
  const at = items[0]?.startedAtMs ?? timeOf(turn.startedAt, now);
  return [
    { type: 'turn-started', turnId: turn.id, at },
    ...items.map((item) => itemFact(turn.id, item, item.status !== 'inProgress', now)),
    ...(turn.completedAt ? [endOf(turn, now)] : []),
  ];
}

/** Nothing for a notification that leaves the state as it is. */
export function factOf({ method, params }: Notification, now: number): Fact | undefined {
  switch (method) {
    case 'thread/status/changed':
      return statusFact(params.status);
    case 'turn/started':
      return {
        type: 'turn-started',
        turnId: params.turn.id,
        at: timeOf(params.turn.startedAt, now),
      };
    case 'turn/completed':
      return endOf(params.turn, now);
    case 'item/started':
    case 'item/completed':
      return itemFact(params.turnId, params.item, method === 'item/completed', now);
    case 'item/commandExecution/terminalInteraction':
      // A model that only waits for output “writes” nothing.
      return params.stdin ? { type: 'typed', itemId: params.itemId } : undefined;
    case 'serverRequest/resolved':
      return { type: 'resolved', requestId: params.requestId };
    default:
      return undefined;
  }
}
