import type { DecodedEvent } from '@/lib/model/decoder';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { claim } from '../../fields';
import type { Sdk } from '../published';

export const REQUEST_EVENT = /^(permission|question)\.(v2\.)?(asked|replied|rejected)$/;

export type Meaning = Omit<DecodedEvent, 'type'>;

export interface Envelope {
  /** Empty if the frame names none. */
  type: string;
  properties: JsonRecord;
  directory?: string;
  sessionId?: string;
}

/** Reads a frame of the global stream, or of one directory's, which comes unwrapped. */
export function openEnvelope(json: unknown): Envelope {
  const outer = claim<Sdk.GlobalEvent>(json);
  const payload = claim<Sdk.GlobalEvent['payload']>(outer.payload ?? outer);
  const properties = asRecord(payload.properties ?? payload.syncEvent);
  return {
    type: asString(payload.type) ?? '',
    properties,
    directory: asString(outer.directory),
    sessionId: asString(properties.sessionID ?? properties.aggregateID),
  };
}
