import { CHUNK_LIMITS, type Chunk, compareAt, concat, lengthOf } from '@/lib/model/chunk';
import { type ChunkInfo, chunksOf, type LoggedSession, type LogTransaction } from './database';

const MERGE_EVERY_CHUNKS = 32;
/** An earlier release left its chunks unmerged, and they are caught up with this many at a time. */
const MAX_CHUNKS_READ = 256;
/** A merged chunk is evicted when its oldest part would have been. */
const MAX_SPAN_MS = 3_600_000;

interface Entry {
  id: number;
  info: ChunkInfo;
}

/** Runs of chunks that fit in one. */
function groupsOf(entries: Entry[]): Entry[][] {
  const groups: Entry[][] = [];
  let room = { events: 0, bytes: 0, until: 0 };
  for (const entry of entries) {
    const { events, bytes, writtenAt } = entry.info;
    if (events > room.events || bytes > room.bytes || writtenAt > room.until) {
      groups.push([]);
      const until = writtenAt + MAX_SPAN_MS;
      room = { events: CHUNK_LIMITS.events, bytes: CHUNK_LIMITS.characters, until };
    }
    groups.at(-1)?.push(entry);
    room.events -= events;
    room.bytes -= bytes;
  }
  return groups;
}

function areInOrder(chunks: Chunk[]): boolean {
  return chunks.every((chunk, index) => {
    const before = chunks[index - 1];
    return !before || compareAt(before, lengthOf(before) - 1, chunk, 0) <= 0;
  });
}

async function mergeGroup(tx: LogTransaction, [first, ...rest]: Entry[]): Promise<void> {
  const last = rest.at(-1);
  if (!first || !last) return;
  const [infos, store] = [tx.objectStore('receipts'), tx.objectStore('chunks')];
  const { session } = first.info;
  const range = IDBKeyRange.bound([session, first.id], [session, last.id]);
  const chunks = await store.getAll(range);
  // History that was fetched late belongs before its neighbours.
  if (!areInOrder(chunks)) return;
  for (const { info } of rest) {
    first.info.events += info.events;
    first.info.bytes += info.bytes;
  }
  await Promise.all([
    store.delete(range),
    store.put(concat(chunks), [session, first.id]),
    infos.put(first.info, first.id),
    ...rest.map(({ id }) => infos.delete(id)),
  ]);
}

/**
 * A slow stream leaves a chunk for every few events, and reading costs by the chunk. Now and then,
 * this joins a session's latest small ones. It changes the record, which the caller stores.
 */
export async function mergeChunks(tx: LogTransaction, session: LoggedSession): Promise<void> {
  if ((session.chunksSinceMerge ?? 0) < MERGE_EVERY_CHUNKS) return;
  const range = chunksOf(session.key, session.mergedUpTo);
  const keys = await tx.objectStore('chunks').getAllKeys(range, MAX_CHUNKS_READ);
  const infos = await Promise.all(keys.map(([, id]) => tx.objectStore('receipts').get(id)));
  const groups = groupsOf(
    keys.flatMap(([, id], index) => (infos[index] ? { id, info: infos[index] } : [])),
  );
  for (const group of groups) await mergeGroup(tx, group);
  // The last group may still have room.
  session.mergedUpTo = groups.at(-2)?.at(-1)?.id ?? session.mergedUpTo;
  session.chunksSinceMerge = 0;
}
