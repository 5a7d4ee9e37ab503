import { ChunkBuilder } from '@/lib/model/chunk';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { type Decoders, decoderOf } from '../events/decoders';
import type { InspectedSession, SessionChunk } from '../events/session';
import type { BadLine, Entry } from './entry';
import { checkLimits } from './limits';

const LISTED_BAD_LINES = 1_000;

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

/** Takes the entries of one kind of file, in order. */
export type Reader = (entry: Entry) => void;

/** No logged session has such a key, so nothing imported can be taken for a waiting request. */
export function keyOf(id: string | number | undefined): string {
  return `imported ${id ?? ''}`;
}

/** Gathers a file's events by session, and packs them. */
export class Collector {
  readonly badLines: BadLine[] = [];
  /** By the key of a sub-agent's session, which may come later in the file. */
  readonly parents = new Map<string, string>();
  events = 0;
  redacted = false;
  #badLineCount = 0;
  readonly #groups = new Map<string, { session: InspectedSession; builder: ChunkBuilder }>();

  constructor(
    readonly name: string,
    readonly decoders: Decoders,
  ) {}

  /** The session with this key. `names` are used if it is new. */
  session(key: string, kind: string, names: Partial<InspectedSession>): InspectedSession {
    const known = this.#groups.get(key)?.session;
    if (known) return known;
    const decoder = decoderOf(kind, this.decoders);
    const session = { key, kind, decoder, title: this.name, evicted: 0, lost: 0, ...names };
    this.#groups.set(key, { session, builder: new ChunkBuilder() });
    return session;
  }

  store({ key }: InspectedSession, event: LoggedEvent): void {
    this.#groups.get(key)?.builder.add(event, this.events++);
    checkLimits(this.events, 0);
  }

  skip(bad: BadLine): void {
    if (this.#badLineCount++ < LISTED_BAD_LINES) this.badLines.push(bad);
  }

  result(): Imported {
    const { name, events, redacted, badLines } = this;
    const groups = [...this.#groups.values()];
    const parts = groups.flatMap(({ session, builder }) => {
      session.parentKey ??= this.parents.get(session.key);
      return builder.take(true).map((chunk) => ({ session, chunk }));
    });
    const sessions = groups.map(({ session }) => session);
    return { name, events, redacted, sessions, parts, badLines, badLineCount: this.#badLineCount };
  }
}
