import { lastAtMost } from '@/lib/model/binary-search';
import type { DecodedEvent, Step } from '@/lib/model/decoder';
import { isGap, type LoggedEvent } from '@/lib/model/logged-event';

/** How far apart the live and the recorded time of one event can be. */
const SAME_MOMENT_MS = 500;

/** The causes with which a read of the record marks where it stopped. */
const UNFINISHED = ['unread', 'unreadable', 'evicted'];

/** An event with what it means. A gap means nothing. */
export interface ReadEvent {
  event: LoggedEvent;
  meaning?: DecodedEvent;
}

interface LoggedGap {
  order: number;
  chunkId: number;
  /** The order of the last live event before it. Absent if the gap is where the log begins. */
  after?: number;
}

function keyOf({ kind, id, action, label, output }: Step): string | string[] {
  // A late exit code must not pass for the call's result.
  const onlyAmends = kind === 'tool' && action === 'end' && (label ?? output) === undefined;
  if (id === undefined || action === 'delta' || onlyAmends) return [];
  return `${kind} ${action === 'whole' ? 'end' : action} ${id}`;
}

/** Names what an event does, alike whether it was heard live or read from the record. */
export function keysOf(meaning: DecodedEvent | undefined): string[] {
  return meaning?.steps?.flatMap(keyOf) ?? [];
}

/** Tokens have no id, and a message's can differ. They are matched by content and time. */
function contentOf({ steps = [], usage }: DecodedEvent): string | undefined {
  const said = steps.find(({ kind, action }) => kind === 'message' && action === 'whole');
  if (said) return `${said.label} ${said.text?.slice(0, 200)}`;
  return steps.length === 0 && usage ? `tokens ${usage.input} ${usage.output}` : undefined;
}

/**
 * Decides which of a record's events the log lacks, and where each belongs. It learns what the log
 * holds, and is then given the record's pages, latest first.
 */
export class RecordMerge {
  #gaps: LoggedGap[] = [];
  readonly #ordersByKey = new Map<string, number>();
  readonly #ordersByPosition = new Map<number, number>();
  readonly #byContent = new Map<string, { time: number; order: number }[]>();
  readonly #matched = new Set<number>();
  /** The agent's time and the log's order of live events. The two clocks can differ. */
  readonly #times: number[] = [];
  readonly #orders: number[] = [];
  #lastOrder?: number;
  /** What is placed next goes before this order. */
  reached = Infinity;

  /** `floor` is the order up to which the log was filled before. */
  constructor(private readonly floor: number) {}

  /** Whether any message, call or turn was heard live. */
  get hasHeardWork(): boolean {
    return this.#ordersByKey.size > 0;
  }

  learn({ event, meaning }: ReadEvent, order: number, chunkId: number): void {
    if (event.seq !== undefined) this.#ordersByPosition.set(event.seq, order);
    else if (isGap(event))
      this.#gaps.push({
        order,
        chunkId,
        after: UNFINISHED.includes(event.data) ? undefined : this.#lastOrder,
      });
    if (event.origin !== 'live' || !meaning) return;
    this.#lastOrder = order;
    for (const key of keysOf(meaning))
      if (!this.#ordersByKey.has(key)) this.#ordersByKey.set(key, order);
    const time = meaning.time ?? event.at ?? 0;
    this.#times.push(Math.max(time, this.#times.at(-1) ?? 0));
    this.#orders.push(order);
    const content = contentOf(meaning);
    if (content === undefined) return;
    const alike = this.#byContent.get(content) ?? [];
    alike.push({ time, order });
    this.#byContent.set(content, alike);
  }

  /** The page's new events with their orders. Events that share an order are sorted by `seq`. */
  place(page: ReadEvent[]): [LoggedEvent, number][] {
    const found = page.map((entry) => this.#find(entry));
    const known = page.map((entry, index) => found[index] ?? this.#findAlike(entry));
    // Times can run backward in a record, and its own order counts for more.
    let floor = this.floor + 0.5;
    const orders = page.map(({ meaning }, index) => {
      floor = Math.max(floor, Math.floor(known[index] ?? this.#orderAt(meaning?.time)) + 0.5);
      return floor;
    });
    const placed: [LoggedEvent, number][] = [];
    for (const [index, { event }] of [...page.entries()].reverse()) {
      const held = known[index];
      const order = held === undefined ? (orders[index] ?? 0) : Math.floor(held - 0.5) + 0.5;
      this.reached = Math.min(this.reached, order);
      if (held === undefined) placed.push([event, this.reached]);
    }
    return placed.reverse();
  }

  /** The gaps that the pages so far have filled. Each is given once. */
  takeFilledGaps(isWhole: boolean): LoggedGap[] {
    const isFilled = ({ after = Infinity }: LoggedGap): boolean => isWhole || this.reached <= after;
    const filled = this.#gaps.filter(isFilled);
    this.#gaps = this.#gaps.filter((gap) => !isFilled(gap));
    return filled;
  }

  /** The order under which the log holds an event already. */
  #find({ event, meaning }: ReadEvent): number | undefined {
    const orders = keysOf(meaning).map((key) => this.#ordersByKey.get(key));
    const byKeys = orders.includes(undefined) ? undefined : orders[0];
    const order = byKeys ?? this.#ordersByPosition.get(event.seq ?? -1);
    if (order !== undefined) this.#matched.add(order);
    return order;
  }

  /** One live event stands for one recorded event, however often the agent repeats itself. */
  #findAlike({ meaning }: ReadEvent): number | undefined {
    const alike = meaning && this.#byContent.get(contentOf(meaning) ?? '');
    const twin = alike?.find(
      ({ time, order }) =>
        Math.abs(time - (meaning?.time ?? 0)) < SAME_MOMENT_MS && !this.#matched.has(order),
    );
    if (twin) this.#matched.add(twin.order);
    return twin?.order;
  }

  /** The log's orders are microseconds, but only the neighbouring live events can be trusted. */
  #orderAt(time = 0): number {
    const before = lastAtMost(this.#times.length, (at) => this.#times[at] ?? 0, time);
    const [earliest = 0, next = Infinity] = [this.#orders[before], this.#orders[before + 1]];
    return Math.min(Math.max(time * 1000, earliest), next - 1);
  }
}
