import { parseJson } from '@/lib/model/text';
import { type Fields, fieldsOf, textOf } from '../loose';

export const REQUEST_EVENT = /^(permission|question)\.(v2\.)?(asked|replied|rejected)$/;

export interface Envelope {
  /** Empty if the frame names none. */
  type: string;
  properties: Fields;
  directory?: string;
  sessionId?: string;
}

/** Reads a frame of the global stream, or of one directory's, which comes unwrapped. */
export function openEnvelope(data: string): Envelope | undefined {
  const json = parseJson(data);
  if (json === undefined) return undefined;
  const outer = fieldsOf(json);
  const payload = fieldsOf(outer.payload ?? outer);
  const properties = fieldsOf(payload.properties ?? payload.syncEvent);
  return {
    type: textOf(payload.type) ?? '',
    properties,
    directory: textOf(outer.directory),
    sessionId: textOf(properties.sessionID ?? properties.aggregateID),
  };
}
