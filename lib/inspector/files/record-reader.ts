import { gapEvent, type LoggedEvent } from '@/lib/model/logged-event';
import { oneLine } from '@/lib/model/text';
import { RECORD_FORMATS } from '@/lib/records/formats';
import type { RecordEvent, Translator } from '@/lib/records/record';
import { guessKind } from '../events/decoders';
import type { InspectedSession } from '../events/session';
import { type Collector, keyOf, type Reader } from './collector';
import { type Entry, objectsIn } from './entry';

const TITLE_LENGTH = 80;

function frameOf(event: RecordEvent): LoggedEvent {
  return { origin: 'replay', data: JSON.stringify(event) };
}

/** Reads a file in which an agent saved its own session, as the relay would have served it. */
export function recordReader(sample: Entry[], into: Collector): Reader | undefined {
  const rows = objectsIn(sample);
  const format = RECORD_FORMATS.find((each) => rows.some((row) => each.sessionIdOf(row)));
  if (!format) return undefined;
  let id = rows.map((row) => format.sessionIdOf(row)).find(Boolean) ?? '';
  const trial = format.translator(id);
  const kind = guessKind(rows.flatMap((row) => trial.translate(row)).map(frameOf), into.decoders);
  const translators = new Map<string, Translator>();
  const currentSession = (): InspectedSession => into.session(keyOf(id), kind, { id });

  return (entry) => {
    if ('reason' in entry) {
      into.skip(entry);
      if (entry.wasObject) into.store(currentSession(), gapEvent('unreadable'));
    }
    if (!('json' in entry)) return;
    id = format.sessionIdOf(entry.json) ?? id;
    const translator = translators.get(id) ?? format.translator(id);
    translators.set(id, translator);
    const session = currentSession();
    session.title = format.titleOf?.(entry.json) ?? session.title;
    for (const event of translator.translate(entry.json)) {
      for (const { label, text, childSessionId } of event.steps ?? []) {
        if (label === 'user' && text && session.title === into.name)
          session.title = oneLine(text, TITLE_LENGTH);
        if (childSessionId) into.parents.set(keyOf(childSessionId), session.key);
      }
      into.store(session, frameOf(event));
    }
  };
}
