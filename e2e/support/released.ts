import { readFileSync } from 'node:fs';
import type { Extension } from './extension';

export const releasedPath = (name: string, release = '1.0.0'): string =>
  `e2e/fixtures/v${release}/${name}`;
export const readReleased = (name: string, release?: string): string =>
  readFileSync(releasedPath(name, release), 'utf8');

/** The events of an export, without its header. */
export function eventsOf(jsonLines: string): object[] {
  const [_header, ...lines] = jsonLines.trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

interface DatabaseDump {
  name: string;
  version: number;
  stores: {
    name: string;
    keyPath: string | null;
    autoIncrement: boolean;
    records: { key: IDBValidKey; value: unknown }[];
  }[];
}

/** Replaces the event log's database with the released one, and stops the worker that had it open. */
export async function restoreEventLog(extension: Extension, release?: string): Promise<void> {
  await extension.killWorker();
  await extension.probe.evaluate(
    async (json) => {
      const dump: DatabaseDump = JSON.parse(json, (_key, value) =>
        value?.Float64Array ? new Float64Array(value.Float64Array) : value,
      );
      indexedDB.deleteDatabase(dump.name);
      const opening = indexedDB.open(dump.name, dump.version);
      opening.onupgradeneeded = (): void => {
        for (const { name, keyPath, autoIncrement, records } of dump.stores) {
          const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
          for (const { key, value } of records) store.put(value, keyPath ? undefined : key);
        }
      };
      await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
      opening.result.close();
    },
    withTimesMovedToNow(readReleased('event-log.json', release)),
  );
}

/** Drafts and logged events expire, and the fixtures must not. */
export function withTimesMovedToNow(json: string): string {
  return json.replace(/"(savedAt|writtenAt)": \d+/g, `"$1": ${Date.now()}`);
}
