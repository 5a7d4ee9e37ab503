import type { DecodedEvent, EventCategory } from '@/lib/model/decoder';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { Usage } from '@/lib/model/session';
import { describeEvent } from './describe';
import type { EventTable, Source } from './event-table';
import { type Item, Thread } from './thread';

const FAR_BEHIND_EVENTS = 10_000;

/** What is kept of each event's description, for filtering and folding. */
export interface Gist {
  type: string;
  family: EventCategory;
  summary: string;
  /** The server's own. */
  time?: number;
  item?: Item;
  isDelta: boolean;
}

export interface Fault {
  rule: NonNullable<DecodedEvent['flaw']> | 'no-start' | 'no-call';
  index: number;
}

export function addUsage(sum: Usage | undefined, more: Usage): Usage {
  const hasCost = sum?.cost !== undefined || more.cost !== undefined;
  return {
    input: (sum?.input ?? 0) + more.input,
    output: (sum?.output ?? 0) + more.output,
    cost: hasCost ? (sum?.cost ?? 0) + (more.cost ?? 0) : undefined,
  };
}

/** What a table's events add up to. Reads them once, in order, as far as it is told to. */
export class Story {
  readonly gists: Gist[] = [];
  /** In the order in which they began. */
  readonly items: Item[] = [];
  readonly requests: Item[] = [];
  readonly faults: Fault[] = [];
  /** Each post of ours to its reply, and the reply back to it. */
  readonly exchanges = new Map<number, number>();
  usage?: Usage;
  readonly #threads = new Map<Source, Thread>();
  readonly #unanswered = new Map<Source, number[]>();
  /** So that every event of a type shares one string. */
  readonly #types = new Map<string, string>();

  constructor(private readonly table: EventTable) {}

  get isComplete(): boolean {
    return this.gists.length === this.table.length;
  }

  /** Whether a view of it would be out of date at once. */
  get isFarBehind(): boolean {
    return this.table.length - this.gists.length > FAR_BEHIND_EVENTS;
  }

  /** What had begun and not ended by the last event. */
  get open(): Item[] {
    return [...this.#threads.values()].flatMap(({ open }) => [...open]);
  }

  readNext(): void {
    const index = this.gists.length;
    const event = this.table.event(index);
    const source = this.table.source(index);
    const thread = this.#threadOf(source);
    const description = describeEvent(event, source.decoder);
    const { type, family, summary, flaw, steps = [], changes = [], usage } = description;
    const moment = { index, time: description.time ?? event.at };
    if (!this.#types.has(type)) this.#types.set(type, type);
    const gist: Gist = {
      type: this.#types.get(type) ?? type,
      family,
      summary,
      time: description.time,
      item: this.#followPost(event, index, thread),
      isDelta: steps.at(-1)?.action === 'delta',
    };
    this.gists.push(gist);

    if (flaw) this.faults.push({ rule: flaw, index });
    for (const step of steps) {
      const { item, orphan } = thread.take(step, moment);
      gist.item = item;
      // The log may begin in mid-turn, or have lost the start: neither is the server's fault.
      const isWhole = source.lost === 0 && (thread.turn || !this.#beginsLate(source));
      if (!orphan || !isWhole) continue;
      const isResult = step.kind === 'tool' && step.action === 'end';
      this.faults.push({ rule: isResult ? 'no-call' : 'no-start', index });
    }
    for (const change of changes) thread.addChange(change, moment);
    if (!usage) return;
    this.usage = addUsage(this.usage, usage);
    if (thread.turn) thread.turn.usage = addUsage(thread.turn.usage, usage);
  }

  #beginsLate(source: Source): boolean {
    const first = this.table.event(this.table.firsts.get(source) ?? 0);
    return source.evicted > 0 || (first.seq ?? 0) > 1;
  }

  /** Pairs our posts with their replies. Returns the request that the post answers. */
  #followPost(event: LoggedEvent, index: number, thread: Thread): Item | undefined {
    const { origin, name, data } = event;
    if (origin !== 'sent' && origin !== 'reply') return undefined;
    const source = this.table.source(index);
    const unanswered = this.#unanswered.get(source) ?? [];
    this.#unanswered.set(source, unanswered);
    if (origin === 'reply') {
      const sent = unanswered.pop();
      if (sent === undefined) return undefined;
      this.exchanges.set(sent, index).set(index, sent);
      return this.gists[sent]?.item;
    }
    unanswered.push(index);
    const request = [...thread.open, thread.latestRequest].find(
      (item) =>
        item?.kind === 'request' &&
        (data.includes(`"${item.id}"`) || `${name}/`.includes(`/${item.id}/`)),
    );
    if (request) request.answer = index;
    return request;
  }

  #threadOf(source: Source): Thread {
    const known = this.#threads.get(source);
    if (known) return known;
    const thread = new Thread(source, (item) => {
      this.items.push(item);
      if (item.kind === 'request') this.requests.push(item);
    });
    this.#threads.set(source, thread);
    return thread;
  }
}
