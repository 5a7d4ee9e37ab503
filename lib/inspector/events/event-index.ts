import type { DecodedEvent, EventCategory } from '@/lib/model/decoder';
import { isGap, type LoggedEvent } from '@/lib/model/logged-event';
import type { Usage } from '@/lib/model/session';
import { describeEvent, evictionText } from './describe';
import type { EventTable } from './event-table';
import { addUsage, type Item } from './item';
import { ItemAssembler } from './item-assembler';
import type { InspectedSession } from './session';

const FAR_BEHIND_EVENTS = 10_000;
const NOTABLE: ReadonlySet<Item['kind']> = new Set(['request', 'turn', 'retry', 'gap']);

/** One object for all the events that are alike in these. */
export interface EventType {
  name: string;
  family: EventCategory;
  isDelta: boolean;
  isHeartbeat: boolean;
}

export interface Fault {
  rule: NonNullable<DecodedEvent['flaw']> | 'no-start' | 'no-call' | 'refused-post';
  index: number;
}

/** What a table's events add up to. It decodes each once, in order, as far as it is told to. */
export class EventIndex {
  /** In the order in which they began. */
  readonly items: Item[] = [];
  /** The requests, turns, retries and gaps among them, which are few. */
  readonly notable: Item[] = [];
  readonly faults: Fault[] = [];
  /** Each post of ours to its reply, and the reply back to it. */
  readonly exchanges = new Map<number, number>();
  readonly sessions = new Map<InspectedSession, ItemAssembler>();
  usage?: Usage;
  heartbeats = 0;
  // A list for each field, since an object for each event would take several times the memory.
  readonly #types: EventType[] = [];
  readonly #summaries: (string | undefined)[] = [];
  readonly #items: (Item | undefined)[] = [];
  readonly #times: number[] = [];
  readonly #typesByName = new Map<string, EventType[]>();
  readonly #unanswered = new Map<ItemAssembler, number[]>();

  constructor(private readonly table: EventTable) {}

  get length(): number {
    return this.#types.length;
  }

  /** Whether a view of it would be out of date at once. */
  get isFarBehind(): boolean {
    return this.table.length - this.length > FAR_BEHIND_EVENTS;
  }

  typeAt(index: number): EventType | undefined {
    return this.#types[index];
  }

  /** A delta has none here, since its summary only repeats its data. */
  summaryAt(index: number): string | undefined {
    return this.#summaries[index];
  }

  itemAt(index: number): Item | undefined {
    return this.#items[index];
  }

  /** The time on the timeline. An event without one has that of the last before it, or else NaN. */
  timeAt(index: number): number {
    return this.#times[index] ?? Number.NaN;
  }

  readNext(): void {
    const index = this.length;
    const event = this.table.event(index);
    const session = this.table.session(index);
    const assembler = this.sessions.get(session) ?? this.#addSession(session, event);
    const decoded = describeEvent(event, session.decoder);
    const time = decoded.time ?? event.at;
    const type = this.#typeOf(decoded);
    let item: Item | undefined;
    if (isGap(event)) item = assembler.takeGap(index, decoded.summary);
    else {
      if (event.origin === 'replay' && session.decoder.replaysAgentRecord)
        assembler.leaveRequests();
      // A heartbeat or a reconnection says nothing of how long the session's work lasted.
      const counts = !type.isHeartbeat && event.origin !== 'reconnect';
      assembler.advance(index, counts ? time : undefined, Boolean(decoded.steps?.length));
      item = this.#followPost(event, index, assembler) ?? this.#apply(decoded, index, assembler);
    }
    if (type.isHeartbeat) this.heartbeats++;
    this.#types.push(type);
    this.#summaries.push(type.isDelta ? undefined : decoded.summary);
    this.#items.push(item);
    this.#times.push(time ?? assembler.lastTime ?? Number.NaN);
  }

  /** Returns the item that the event is about. */
  #apply(decoded: DecodedEvent, index: number, assembler: ItemAssembler): Item | undefined {
    const { flaw, steps = [], changes, usage, revertedFrom, commitsRevert } = decoded;
    let subject: Item | undefined;
    if (flaw) this.faults.push({ rule: flaw, index });
    for (const step of steps) {
      const { item, lacksStart } = assembler.take(step);
      subject = item;
      // The log may begin in mid-turn, or have lost the start: neither is the server's fault.
      if (!lacksStart || !assembler.hasSeenStart || assembler.session.lost > 0) continue;
      const isResult = step.kind === 'tool' && step.action === 'end';
      this.faults.push({ rule: isResult ? 'no-call' : 'no-start', index });
    }
    if (changes?.length) {
      if (subject?.kind !== 'tool' && subject?.kind !== 'request')
        subject = assembler.add('change');
      subject.changes = changes;
    }
    if (revertedFrom !== undefined) assembler.revert(revertedFrom);
    if (commitsRevert) assembler.commitRevert();
    if (usage) {
      const turn = assembler.latest('turn');
      this.usage = addUsage(this.usage, usage);
      if (turn) turn.usage = addUsage(turn.usage, usage);
    }
    return subject;
  }

  /** Pairs our posts with their replies. Returns the request that the post answers. */
  #followPost(event: LoggedEvent, index: number, assembler: ItemAssembler): Item | undefined {
    const { origin, name = '', data } = event;
    if (origin !== 'sent' && origin !== 'reply') return undefined;
    const unanswered = this.#unanswered.get(assembler) ?? [];
    this.#unanswered.set(assembler, unanswered);
    if (origin === 'reply') {
      if (/^(failed|[45]\d\d)$/.test(name)) this.faults.push({ rule: 'refused-post', index });
      const sent = unanswered.pop();
      if (sent === undefined) return undefined;
      this.exchanges.set(sent, index).set(index, sent);
      return this.#items[sent];
    }
    unanswered.push(index);
    const request = assembler.items.findLast(
      ({ kind, id }) =>
        kind === 'request' && (data.includes(`"${id}"`) || `${name}/`.includes(`/${id}/`)),
    );
    if (request) request.answer = index;
    return request;
  }

  #typeOf({ type: name, family, steps, isHeartbeat = false }: DecodedEvent): EventType {
    const isDelta = steps?.some(({ action }) => action === 'delta') ?? false;
    const alike = this.#typesByName.get(name) ?? [];
    for (const type of alike)
      if (type.family === family && type.isDelta === isDelta && type.isHeartbeat === isHeartbeat)
        return type;
    const type = { name, family, isDelta, isHeartbeat };
    this.#typesByName.set(name, [...alike, type]);
    return type;
  }

  #addSession(session: InspectedSession, first: LoggedEvent): ItemAssembler {
    // A decoder that needs no starts is one whose server may be joined at any point.
    const beginsLate =
      session.evicted > 0 || (first.seq ?? 0) > 1 || session.decoder.needStart.length === 0;
    const assembler = new ItemAssembler(session, beginsLate, {
      add: (item) => {
        this.items.push(item);
        if (NOTABLE.has(item.kind)) this.notable.push(item);
      },
      remove: (item) => {
        for (const list of [this.items, this.notable]) list.splice(list.lastIndexOf(item), 1);
      },
    });
    this.sessions.set(session, assembler);
    if (session.evicted > 0) assembler.takeGap(this.length, evictionText(session.evicted));
    return assembler;
  }
}
