import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import type { Chunk } from '@/lib/model/chunk';
import type { SessionLabel } from '@/lib/model/event-sink';
import type { GapCause } from '@/lib/model/logged-event';
import type { SessionRef } from '@/lib/model/session';
import type { Coverage } from './gaps';

const VERSION = 1;

/** The writer says here that the log has changed, so that panels need no port to the worker. */
export const LOG_CHANNEL = 'event-log';

/** Optional fields may also be absent because an earlier release wrote the record. */
export interface LoggedSession extends SessionRef, SessionLabel, Coverage {
  key: string;
  /** How many events are held, and how many older ones were evicted, and how many a full disk lost. */
  events: number;
  evicted: number;
  lost: number;
  bytes: number;
  writtenAt: number;
  /** Tells this record from one of the same session before the log was cleared. */
  createdAt?: number;
  /** Why events after the last one here were missed. */
  missed?: GapCause;
  /** The order of the last event, and of the last gap. */
  lastOrder?: number;
  gapOrder?: number;
  /** The log has the agent's own record whole up to this position, as it was at this order. */
  filled?: { position: number; order: number };
  /** The share of that record which has been read, while it is being read. */
  filling?: number;
  /** How many rows were taken out, as a gap's is once it is filled. */
  removed?: number;
  /** The chunks up to this id are as large as they will get. */
  mergedUpTo?: number;
  chunksSinceMerge?: number;
}

/** What is known of a chunk without loading it. */
export interface ChunkInfo {
  session: string;
  events: number;
  bytes: number;
  writtenAt: number;
  /** The place of its first event. Absent if an earlier release wrote it. */
  order?: number;
  seq?: number;
}

interface Schema extends DBSchema {
  sessions: { key: string; value: LoggedSession };
  /** By chunk id. Ids count up in the order of writing. */
  receipts: { key: number; value: ChunkInfo };
  chunks: { key: [session: string, id: number]; value: Chunk };
}

export const STORES = ['sessions', 'receipts', 'chunks'] as const;
export type LogDatabase = IDBPDatabase<Schema>;
export type LogTransaction = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;
export type ReadTransaction = IDBPTransaction<Schema, typeof STORES>;

let opened: Promise<LogDatabase> | undefined;

export function openLog(): Promise<LogDatabase> {
  const forget = (): void => {
    opened = undefined;
  };
  const onRemoved = (): void => {
    forget();
    announceChange();
  };
  opened ??= openDB<Schema>('event-log', VERSION, {
    upgrade(database): void {
      database.createObjectStore('sessions', { keyPath: 'key' });
      database.createObjectStore('receipts', { autoIncrement: true });
      database.createObjectStore('chunks');
    },
    // A deletion waits for every connection to close, and every later opening waits for it.
    blocking(_from, _to, { target }): void {
      (target as IDBDatabase).close();
      onRemoved();
    },
    terminated: onRemoved,
  });
  opened.catch(forget);
  return opened;
}

export function chunksOf(session: string, afterId = 0): IDBKeyRange {
  return IDBKeyRange.bound([session, afterId], [session, Infinity], true);
}

export function announceChange(): void {
  const channel = new BroadcastChannel(LOG_CHANNEL);
  channel.postMessage(null);
  channel.close();
}
