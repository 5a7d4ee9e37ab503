import { type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';

const SECRET_FILE = /\.env(\.(?!example$)[^\\/]*)?$/;

/** No detail at all, if there is no value. */
export function code(label: string, value: unknown): Detail[] {
  return value === undefined ? [] : [{ type: 'code', label, text: stringify(value) }];
}

/** The fields that the card has not shown in another way, so that none is dropped. */
export function otherFields(fields: JsonRecord, shown: string[]): Detail[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    shown.includes(key) ? [] : code(key, value),
  );
}

export function secretWarnings(paths: string[]): string[] {
  return paths
    .filter((path) => SECRET_FILE.test(path))
    .map((path) => `${path} usually holds secrets.`);
}
