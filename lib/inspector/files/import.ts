import { ChunkBuilder } from '@/lib/model/chunk';
import type { DecodedEvent } from '@/lib/model/decoder';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { type Decoders, decoderOf, guessKind } from '../events/decoders';
import { describeEvent } from '../events/describe';
import type { InspectedSession, SessionChunk } from '../events/session';
import { TimeSlices } from '../time-slices';
import type { BadLine, Entry, FoundEvent } from './entry';
import type { ExportHeader } from './export-reader';
import { readContents } from './formats';
import { checkLimits } from './limits';

/** The dialect is told from this many, and a file without an event among them is refused. */
const SAMPLE_ENTRIES = 2_000;
const LISTED_BAD_LINES = 100;

export interface Imported {
  name: string;
  events: number;
  redacted: boolean;
  sessions: InspectedSession[];
  parts: SessionChunk[];
  /** The first of them, and how many there are. */
  badLines: BadLine[];
  badLineCount: number;
}

/** No logged session has such a key, so nothing imported can be taken for a waiting request. */
function keyOf(id: string | number | undefined): string {
  return `imported ${id ?? ''}`;
}

/** Sorts a file's events into sessions, and packs them. */
class Importer {
  readonly badLines: BadLine[] = [];
  badLineCount = 0;
  events = 0;
  readonly groups = new Map<string, { session: InspectedSession; builder: ChunkBuilder }>();
  readonly #parents = new Map<string, string>();
  #lastId?: string;

  constructor(
    private readonly name: string,
    private readonly decoders: Decoders,
    private readonly header: ExportHeader | undefined,
    private readonly kind: string,
    /** A lone object, such as a saved error, is an event only if a decoder knows it. */
    private readonly isLone: boolean,
  ) {
    for (const [position, { parent, ...rest }] of header?.sessions.entries() ?? []) {
      const parentKey = parent === undefined ? undefined : keyOf(parent);
      this.#addSession({ ...rest, key: keyOf(position), parentKey });
    }
  }

  add(entry: Entry): void {
    if ('reason' in entry) {
      if (this.badLineCount++ < LISTED_BAD_LINES) this.badLines.push(entry);
    } else if (this.header) this.#store(keyOf(entry.session), entry.event);
    else this.#addCaptured(entry);
  }

  parts(): SessionChunk[] {
    return [...this.groups.values()].flatMap(({ session, builder }) => {
      session.parentKey ??= this.#parents.get(session.key);
      return builder.take(true).map((chunk) => ({ session, chunk }));
    });
  }

  /** One capture of a whole server holds the events of many sessions. */
  #addCaptured({ event, line, isBare }: FoundEvent): void {
    const { kind } = this;
    const decoder = decoderOf(kind, this.decoders);
    const decoded = describeEvent(event, decoder);
    // A frame without a type of its own takes the default name of a server-sent event.
    if (isBare && decoded.flaw && (this.isLone || decoded.type === 'message')) {
      this.add({ line, reason: `not an event: ${decoded.summary.slice(0, 80)}` });
      return;
    }
    const id = decoded.sessionId ?? (decoder.namesSessionOnce ? this.#lastId : undefined);
    const key = keyOf(id);
    this.#lastId = id;
    if (!this.groups.has(key))
      this.#addSession({ key, id, kind, title: id ?? this.name, evicted: 0, lost: 0 });
    this.#noteNames(key, decoded);
    this.#store(key, { ...event, seq: decoded.seq });
  }

  #noteNames(key: string, { sessionTitle, session: info, steps = [] }: DecodedEvent): void {
    const session = this.groups.get(key)?.session;
    if (session) session.title = sessionTitle ?? info?.title ?? session.title;
    if (info?.parentId) this.#parents.set(key, keyOf(info.parentId));
    for (const { childSessionId } of steps)
      if (childSessionId) this.#parents.set(keyOf(childSessionId), key);
  }

  #addSession(names: Omit<InspectedSession, 'decoder'>): void {
    const session = { ...names, decoder: decoderOf(names.kind, this.decoders) };
    this.groups.set(session.key, { session, builder: new ChunkBuilder() });
  }

  #store(key: string, event: LoggedEvent): void {
    this.groups.get(key)?.builder.add(event, this.events++);
    checkLimits(this.events, 0);
  }
}

/** Rejects with a sentence that names the cause if nothing can be loaded. */
export async function importEvents(file: File, decoders: Decoders): Promise<Imported> {
  checkLimits(0, file.size);
  const { header, entries } = await readContents(file);
  const slices = new TimeSlices();
  const sample: Entry[] = [];
  let importer: Importer | undefined;

  function begin(): Importer {
    const events = sample.flatMap((entry) => ('event' in entry ? entry.event : []));
    const kind = header ? '' : guessKind(events, decoders);
    const begun = new Importer(file.name, decoders, header, kind, events.length === 1);
    for (const entry of sample) begun.add(entry);
    if (begun.events > 0) return begun;
    const [bad] = begun.badLines;
    throw new Error(
      bad
        ? `It holds no events. Line ${bad.line}: ${bad.reason}. Give a stream, an array of events, or one event on each line.`
        : 'It holds no events.',
    );
  }

  for await (const batch of entries) {
    for (const entry of batch) {
      if (importer) importer.add(entry);
      else if (sample.push(entry) === SAMPLE_ENTRIES) importer = begin();
      if (slices.isSpent) await slices.next();
    }
  }
  importer ??= begin();
  const { events, badLines, badLineCount, groups } = importer;
  const sessions = [...groups.values()].map(({ session }) => session);
  const redacted = header?.redacted ?? false;
  const parts = importer.parts();
  return { name: file.name, events, redacted, sessions, parts, badLines, badLineCount };
}
