import type { ItemKind, Step } from '@/lib/model/decoder';
import type { FileChange } from '@/lib/model/request';
import type { Usage } from '@/lib/model/session';
import type { Source } from './event-table';

/** A turn, message, call or request, put together from its events. */
export interface Item extends Omit<Step, 'action' | 'kind'> {
  kind: ItemKind | 'change';
  source: Source;
  turn?: Item;
  /** Indexes of events. `end` is absent while it is open. */
  first: number;
  last: number;
  end?: number;
  startedAt?: number;
  endedAt?: number;
  /** Its turn ended, or another began, while it was open. */
  overtaken?: boolean;
  /** A request's events: the answer that we posted. */
  answer?: number;
  /** A turn's tokens. */
  usage?: Usage;
  change?: FileChange;
}

export interface Moment {
  index: number;
  time?: number;
}

/** Follows one session's items from event to event. */
export class Thread {
  readonly open = new Set<Item>();
  readonly #byId = new Map<string, Item>();
  readonly #latest = new Map<ItemKind, Item>();

  constructor(
    private readonly source: Source,
    private readonly onItem: (item: Item) => void,
  ) {}

  get turn(): Item | undefined {
    return this.#latest.get('turn');
  }

  get latestRequest(): Item | undefined {
    return this.#latest.get('request');
  }

  /** `orphan` says that the step needed an earlier start, and had none. */
  take(step: Step, moment: Moment): { item: Item; orphan: boolean } {
    const { kind, id, action } = step;
    const known = id === undefined ? this.#latest.get(kind) : this.#byId.get(`${kind} ${id}`);
    const startsAnew = action === 'start' && (id === undefined || known?.end !== undefined);
    const item = known && !startsAnew ? known : this.#begin(step, moment);
    absorb(item, step);
    item.last = moment.index;
    if ((action === 'end' || action === 'whole') && item.end === undefined) this.#end(item, moment);
    const needsStart = action === 'delta' || action === 'end';
    return { item, orphan: !known && needsStart && this.source.decoder.needStart.includes(kind) };
  }

  addChange(change: FileChange, { index }: Moment): void {
    const { source, turn } = this;
    this.onItem({ kind: 'change', source, turn, change, first: index, last: index, end: index });
  }

  #begin({ kind, id, action }: Step, { index, time }: Moment): Item {
    // A message sent in mid-turn can begin a turn too, but only `start` shows that the last is over.
    if (kind === 'turn' && action === 'start') this.#overtakeOpen({ index, time });
    const item: Item = { kind, id, source: this.source, first: index, last: index };
    if (kind !== 'turn') item.turn = this.turn;
    if (action !== 'end' && action !== 'whole') item.startedAt = time;
    if (id !== undefined) this.#byId.set(`${kind} ${id}`, item);
    this.#latest.set(kind, item);
    this.open.add(item);
    this.onItem(item);
    return item;
  }

  #end(item: Item, moment: Moment): void {
    item.end = moment.index;
    item.endedAt = moment.time;
    this.open.delete(item);
    if (item.kind === 'turn') this.#overtakeOpen(moment);
  }

  #overtakeOpen(moment: Moment): void {
    for (const item of this.open) {
      if (item.kind === 'request' && this.source.decoder.turnEndClosesRequests) {
        item.output = 'Closed with its turn';
        this.#end(item, moment);
      } else item.overtaken = true;
    }
    this.open.clear();
  }
}

function absorb(item: Item, step: Step): void {
  for (const field of ['text', 'output'] as const) {
    const value = step[field];
    if (value === undefined) continue;
    item[field] = step.action === 'delta' ? (item[field] ?? '') + value : value;
  }
  item.label = step.label ?? item.label;
  item.exitCode = step.exitCode ?? item.exitCode;
  item.failed = step.failed ?? item.failed;
  item.durationMs = step.durationMs ?? item.durationMs;
}
