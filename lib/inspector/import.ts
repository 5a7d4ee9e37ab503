import { pack } from '@/lib/model/chunk';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { type Decoders, decoderOf, guessKind } from './decoders';
import { describeEvent } from './describe';
import { MAX_EVENTS, type Part, type Source } from './event-table';
import { type BadLine, readContents } from './file-formats';
import { Slices } from './slices';

const MAX_FILE_MEGABYTES = 256;
const CHUNK_EVENTS = 2_000;

export interface Imported {
  name: string;
  events: number;
  sources: Source[];
  parts: Part[];
  badLines: BadLine[];
}

/** Rejects with a sentence that names the cause if nothing can be loaded. */
export async function importEvents(file: File, decoders: Decoders): Promise<Imported> {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20)
    throw new Error(`It is larger than ${MAX_FILE_MEGABYTES} MB.`);
  const { sessions, entries } = readContents(await file.text());
  const slices = new Slices();
  const found: { event: LoggedEvent; session?: number }[] = [];
  const badLines: BadLine[] = [];
  for (const entry of entries) {
    if ('event' in entry) found.push(entry);
    else badLines.push(entry);
    if (found.length + badLines.length > MAX_EVENTS)
      throw new Error(`It holds more than ${MAX_EVENTS.toLocaleString('en')} events.`);
    if (slices.isSpent) await slices.next();
  }
  if (found.length === 0) {
    const why = badLines[0] ? ` Line ${badLines[0].line}: ${badLines[0].reason}.` : '';
    throw new Error(`It holds no events.${why}`);
  }

  const kind = sessions
    ? ''
    : guessKind(
        found.map(({ event }) => event),
        decoders,
      );
  const groups = new Map<unknown, { source: Source; events: LoggedEvent[]; orders: number[] }>();
  const parts: Part[] = [];
  for (const [order, { event, session }] of found.entries()) {
    // One capture of a whole server holds the events of many sessions.
    const read = sessions ? undefined : describeEvent(event, decoderOf(kind, decoders));
    const id = session ?? read?.sessionId;
    let group = groups.get(id);
    if (!group) {
      const title = read?.sessionId ?? file.name;
      const names = sessions?.[session ?? 0] ?? { kind, title, evicted: 0, lost: 0 };
      // No logged session has such a key, so nothing imported can be taken for a waiting request.
      const key = `imported ${groups.size}`;
      const source = { ...names, key, decoder: decoderOf(names.kind, decoders) };
      group = { source, events: [], orders: [] };
      groups.set(id, group);
    }
    const { source, events, orders } = group;
    source.title = read?.sessionTitle ?? source.title;
    events.push(read ? { ...event, seq: read.seq } : event);
    orders.push(order);
    if (events.length === CHUNK_EVENTS)
      parts.push({ source, chunk: pack(events.splice(0), orders.splice(0)) });
    if (slices.isSpent) await slices.next();
  }
  for (const { source, events, orders } of groups.values())
    if (events.length > 0) parts.push({ source, chunk: pack(events, orders) });
  const sources = [...groups.values()].map(({ source }) => source);
  return { name: file.name, events: found.length, sources, parts, badLines };
}
