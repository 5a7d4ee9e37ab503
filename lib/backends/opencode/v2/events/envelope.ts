import type { DecodedEvent } from '@/lib/model/decoder';
import { asString, type JsonRecord } from '@/lib/model/json';
import { claim } from '../../fields';
import type { Data, EventType, Sdk } from '../published';

/** What the decoder hands to the driver. */
export interface Envelope {
  data: JsonRecord;
  /** Absent on the events that start and end a turn. */
  directory?: string;
}

export type Meaning = Omit<DecodedEvent, 'type' | 'payload'>;

/** By event type. */
export type Describers = {
  [Type in EventType]?: (data: Data<Type>, directory?: string) => Meaning;
};

export function errorMessage(error: unknown): string | undefined {
  const { message, type } = claim<Sdk.SessionStructuredError>(error);
  return asString(message) || asString(type);
}
