import type { DecodedEvent } from '@/lib/model/decoder';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';

/** What the decoder hands to the driver. */
export interface Envelope {
  data: JsonRecord;
  /** Absent on the events that start and end a turn. */
  directory?: string;
}

export type Meaning = Omit<DecodedEvent, 'type' | 'payload'>;

/** By event type. */
export type Describers = Record<string, (data: JsonRecord, directory?: string) => Meaning>;

export function errorMessage(error: unknown): string | undefined {
  const { message, type } = asRecord(error);
  return asString(message) || asString(type);
}
