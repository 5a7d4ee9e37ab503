import type { DecodedEvent, Decoder } from '@/lib/model/decoder';
import { asRecord } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import { parseJson } from '@/lib/model/text';
import { decodeParsed as decodeVersion1, decoder as version1 } from './v1/decoder';
import { decodeParsed as decodeVersion2, decoder as version2 } from './v2/decoder';

/** Version 2 puts an event's fields under `data`, and version 1 under `properties`. */
function decode(frame: Frame): DecodedEvent {
  const json = parseJson(frame.data);
  const fields = asRecord(json);
  const isVersion2 = ('data' in fields || 'created' in fields) && !('properties' in fields);
  return isVersion2 ? decodeVersion2(fields, frame) : decodeVersion1(json, frame);
}

function ofBoth(field: 'targetKeys' | 'structure'): string[] {
  return [...new Set([version1, version2].flatMap((decoder) => decoder[field] ?? []))];
}

/** One log can hold both versions, since a connection follows an upgrade. */
export const decoder: Decoder = {
  ...version2,
  decode,
  targetKeys: ofBoth('targetKeys'),
  structure: ofBoth('structure'),
};
