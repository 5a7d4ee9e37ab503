import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import type { Chunk } from '@/lib/model/chunk';
import type { SessionRef } from '@/lib/model/session';
import type { Coverage } from './holes';

const VERSION = 1;

/** The writer says here that the log has changed, so that panels need no port to the worker. */
export const LOG_CHANNEL = 'event-log';

export interface LoggedSession extends SessionRef, Coverage {
  key: string;
  kind: string;
  server: string;
  title: string;
  /** How many events are held, and how many older ones were evicted, and how many a full disk lost. */
  events: number;
  evicted: number;
  lost: number;
  bytes: number;
  writtenAt: number;
}

/** What eviction needs to know of a chunk without loading it. */
interface Receipt {
  session: string;
  events: number;
  bytes: number;
  writtenAt: number;
}

interface Schema extends DBSchema {
  sessions: { key: string; value: LoggedSession };
  /** Keys count up in the order of writing. */
  receipts: { key: number; value: Receipt };
  chunks: { key: [session: string, receipt: number]; value: Chunk };
}

export const STORES = ['sessions', 'receipts', 'chunks'] as const;
export type LogDatabase = IDBPDatabase<Schema>;
export type LogTransaction = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;

let opened: Promise<LogDatabase> | undefined;

export function openLog(): Promise<LogDatabase> {
  const forget = (): void => {
    opened = undefined;
  };
  opened ??= openDB<Schema>('event-log', VERSION, {
    upgrade(database): void {
      database.createObjectStore('sessions', { keyPath: 'key' });
      database.createObjectStore('receipts', { autoIncrement: true });
      database.createObjectStore('chunks');
    },
    terminated: forget,
  });
  opened.catch(forget);
  return opened;
}

export function chunksOf(session: string, afterReceipt = 0): IDBKeyRange {
  return IDBKeyRange.bound([session, afterReceipt], [session, Infinity], true);
}

export function announceChange(): void {
  const channel = new BroadcastChannel(LOG_CHANNEL);
  channel.postMessage(null);
  channel.close();
}
