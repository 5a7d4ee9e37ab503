import type { LoggedEvent } from '@/lib/model/logged-event';
import { decoderOf, guessKind } from '../events/decoders';
import { describeEvent } from '../events/describe';
import { type Collector, keyOf, type Reader } from './collector';
import type { Entry, FoundFrame, FoundObject } from './entry';

function eventOf(entry: FoundFrame | FoundObject): LoggedEvent {
  if ('event' in entry) return entry.event;
  const { text, json } = entry;
  return { data: text.includes('\n') ? JSON.stringify(json) : text, origin: 'live' };
}

/** Reads a server's own events. One capture of a whole server holds those of many sessions. */
export function captureReader(sample: Entry[], into: Collector): Reader {
  const events = sample.flatMap((entry) => ('reason' in entry ? [] : eventOf(entry)));
  const kind = guessKind(events, into.decoders);
  const decoder = decoderOf(kind, into.decoders);
  // A lone object, such as a saved error, is an event only if a decoder knows it.
  const isLone = events.length === 1;
  let lastId: string | undefined;

  return (entry) => {
    if ('reason' in entry) return into.skip(entry);
    const event = eventOf(entry);
    const decoded = describeEvent(event, decoder);
    // A frame without a type of its own takes the default name of a server-sent event.
    if ('json' in entry && decoded.flaw && (isLone || decoded.type === 'message'))
      return into.skip({
        line: entry.line,
        reason: `not an event: ${decoded.summary.slice(0, 80)}`,
      });
    const id = decoded.sessionId ?? (decoder.namesSessionOnce ? lastId : undefined);
    lastId = id;
    const session = into.session(keyOf(id), kind, { id, title: id ?? into.name });
    const { sessionTitle, session: info, steps = [], seq } = decoded;
    session.title = sessionTitle ?? info?.title ?? session.title;
    if (info?.parentId) into.parents.set(session.key, keyOf(info.parentId));
    for (const { childSessionId } of steps)
      if (childSessionId) into.parents.set(keyOf(childSessionId), session.key);
    into.store(session, { ...event, seq });
  };
}
