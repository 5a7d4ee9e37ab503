import type { Chunk } from '@/lib/model/chunk';
import type { Decoder } from '@/lib/model/decoder';
import type { GapCause } from '@/lib/model/logged-event';

export interface Dialect extends Decoder {
  /** A turn ends in order to ask, and the next turn carries the answers. */
  asksBetweenTurns?: boolean;
  /** An event that names no session belongs to the one that was named last. */
  namesSessionOnce?: boolean;
}

/** One session whose events are inspected. */
export interface InspectedSession {
  key: string;
  /** The server's id for it, where that is known. */
  id?: string;
  parentKey?: string;
  kind: string;
  title: string;
  decoder: Dialect;
  /** How many events came before the first one here, and how many never reached the disk. */
  evicted: number;
  lost: number;
  /** Events after the last one here may have been missed. */
  endsInGap?: boolean;
  /** Why, unless the extension was not connected. */
  missed?: GapCause;
}

export interface SessionChunk {
  session: InspectedSession;
  chunk: Chunk;
}

/** The keys of a session and of its sub-agents at every depth. */
export function familyOf(key: string, all: { key: string; parentKey?: string }[]): Set<string> {
  const family = new Set([key]);
  for (const member of family)
    for (const each of all) if (each.parentKey === member) family.add(each.key);
  return family;
}
