import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { type LoggedEvent, ORIGINS } from '@/lib/model/logged-event';
import { guessKind } from '../events/decoders';
import type { InspectedSession } from '../events/session';
import { type Collector, keyOf, type Reader } from './collector';
import { type Entry, objectsIn } from './entry';
import { FORMAT, VERSION } from './export';

function eventOf(json: JsonRecord): LoggedEvent | undefined {
  const { at, seq, id, name, data, cutFrom } = json;
  const origin = ORIGINS.find((each) => each === json.origin);
  if (!origin || data === undefined) return undefined;
  return {
    origin,
    id: asString(id),
    name: asString(name),
    // `jq '.data |= fromjson'` is the usual way to make an export readable.
    data: asString(data) ?? JSON.stringify(data),
    at: asNumber(at),
    seq: asNumber(seq),
    cutFrom: asNumber(cutFrom),
  };
}

/** `first` is how many sessions earlier headers listed, in exports that were joined. */
function readHeader(header: JsonRecord, first: number, into: Collector): InspectedSession[] {
  if (header.version !== VERSION)
    throw new Error(
      `It is an export of version ${JSON.stringify(header.version)}, and this reads version ${VERSION}.`,
    );
  into.redacted ||= header.redacted === true;
  return asArray(header.sessions)
    .map(asRecord)
    .map(({ kind, title, evicted, lost, id, parent, endsInGap, missed }, position) =>
      into.session(keyOf(first + position), asString(kind) ?? '', {
        title: asString(title) || `Session ${first + position + 1}`,
        evicted: asNumber(evicted) ?? 0,
        lost: asNumber(lost) ?? 0,
        id: asString(id),
        parentKey: typeof parent === 'number' ? keyOf(first + parent) : undefined,
        endsInGap: endsInGap === true,
        missed: (['log-off', 'cleared', 'full'] as const).find((cause) => cause === missed),
      }),
    );
}

/** Reads our own export. Its header may be damaged, or a filter may have dropped it. */
export function exportReader(sample: Entry[], into: Collector): Reader | undefined {
  const objects = objectsIn(sample);
  const rows = objects.filter((json) => typeof json.session === 'number' && eventOf(json));
  if (rows.length === 0 && !objects.some(({ format }) => format === FORMAT)) return undefined;
  let listed: InspectedSession[] | undefined;
  const unlisted = new Map<number, InspectedSession>();
  let sessions = 0;

  function withoutHeader(position: number): InspectedSession {
    const known = unlisted.get(position);
    if (known) return known;
    const own = rows.filter(({ session }) => session === position);
    const frames = (own.length > 0 ? own : rows).flatMap((row) => eventOf(row) ?? []);
    const title = `Session ${position + 1}`;
    const session = into.session(keyOf(sessions++), guessKind(frames, into.decoders), { title });
    unlisted.set(position, session);
    return session;
  }

  return (entry) => {
    if (!('json' in entry)) return 'reason' in entry ? into.skip(entry) : undefined;
    const { json, line } = entry;
    if (json.format === FORMAT) {
      listed = readHeader(json, sessions, into);
      sessions += listed.length;
      return;
    }
    const event = eventOf(json);
    if (!event) return into.skip({ line, reason: 'it lacks `data`, or a known `origin`' });
    const position = asNumber(json.session) ?? -1;
    const session = listed || position < 0 ? listed?.[position] : withoutHeader(position);
    if (session) into.store(session, event);
    else into.skip({ line, reason: 'its `session` is not in the header' });
  };
}
