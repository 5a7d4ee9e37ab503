import { Outlet } from '../outlet';
import type { Json } from './envelope';

const MERGED = ['TextMessageContent', 'ReasoningMessageContent', 'ToolCallArgs'];

export const custom = (name: string, value: unknown): Json => ({ type: 'CUSTOM', name, value });

/** Such an approval is shown only to a client that says it can display it. */
export const isHidden = ({ azione }: Json): boolean =>
  (azione as Json | undefined)?.semprePersona === true;

function frame(event: Json): string {
  if (isHidden(event)) return '';
  return `${event._sequenza ? `id: ${event._sequenza}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}

/** A replay joins adjacent deltas into one event, which carries the last one's sequence. */
function coalesce(events: Json[]): Json[] {
  const joined: Json[] = [];
  for (const event of events) {
    const last = joined.at(-1);
    const same = ['type', 'messageId', 'toolCallId'].every((key) => last?.[key] === event[key]);
    if (last && same && MERGED.includes(String(event.type))) {
      joined[joined.length - 1] = { ...event, delta: `${last.delta}${event.delta}` };
    } else joined.push(event);
  }
  return joined;
}

/** One session's recorded events, and the streams that follow them. */
export class Journal {
  readonly events: Json[] = [];
  /** The `Last-Event-ID` of each subscription so far. */
  readonly cursors: (string | null)[] = [];
  #subscribers: { outlet: Outlet; after: number }[] = [];

  get outlets(): Outlet[] {
    this.#subscribers = this.#subscribers.filter(({ outlet }) => outlet.open);
    return this.#subscribers.map(({ outlet }) => outlet);
  }

  record(event: Json): void {
    const sequence = this.events.length + 1;
    const recorded = { ...event, _sequenza: sequence };
    this.events.push(recorded);
    for (const { outlet, after } of this.#subscribers)
      if (sequence > after) outlet.write(frame(recorded));
  }

  /** For the events that are never recorded. */
  broadcast(event: Json): void {
    for (const outlet of this.outlets) outlet.write(frame(event));
  }

  subscribe(cursor: string | null, queue: Json): Response {
    const after = /^\d+$/.test(cursor ?? '') ? Number(cursor) : 0;
    const outlet = new Outlet(':battito\n\n', 15_000);
    const replay = [
      ...coalesce(this.events.slice(after)),
      custom('talos.fine-rigiocata', null),
      custom('talos.coda', queue),
    ];
    outlet.write(`:ok\n\n${replay.map(frame).join('')}`);
    this.cursors.push(cursor);
    this.#subscribers.push({ outlet, after });
    return outlet.response;
  }
}
