import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { ORIGINS } from '@/lib/model/logged-event';
import { parseJson } from '@/lib/model/text';
import type { Piece } from '../events/json-text';
import type { InspectedSession } from '../events/session';
import type { Entry } from './entry';
import { VERSION } from './export';

export interface ExportHeader {
  redacted: boolean;
  sessions: (Omit<InspectedSession, 'key' | 'parentKey' | 'decoder'> & { parent?: number })[];
}

export function readHeader({ version, redacted, sessions }: JsonRecord): ExportHeader {
  if (version !== VERSION)
    throw new Error(
      `It is an export of version ${JSON.stringify(version)}, and this reads version ${VERSION}.`,
    );
  return {
    redacted: redacted === true,
    sessions: asArray(sessions)
      .map(asRecord)
      .map(({ kind, title, evicted, lost, id, parent, endsInGap }) => ({
        kind: asString(kind) ?? '',
        title: asString(title) ?? '',
        evicted: asNumber(evicted) ?? 0,
        lost: asNumber(lost) ?? 0,
        id: asString(id),
        parent: asNumber(parent),
        endsInGap: endsInGap === true,
      })),
  };
}

export function readExportLine({ text, line }: Piece, header: ExportHeader): Entry {
  const json = parseJson(text);
  const { session, origin: named, at, seq, id, name, data, cutFrom } = asRecord(json);
  const origin = ORIGINS.find((each) => each === named);
  if (json === undefined) return { line, reason: 'not valid JSON' };
  if (!origin || typeof data !== 'string') return { line, reason: 'it lacks `origin` or `data`' };
  if (typeof session !== 'number' || !header.sessions[session])
    return { line, reason: 'its `session` is not in the header' };
  const event = {
    origin,
    id: asString(id),
    name: asString(name),
    data,
    at: asNumber(at),
    seq: asNumber(seq),
    cutFrom: asNumber(cutFrom),
  };
  return { line, event, session };
}
