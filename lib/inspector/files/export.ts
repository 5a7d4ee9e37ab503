import { eventAt } from '@/lib/model/chunk';
import { Interleaver } from '../events/interleaver';
import type { InspectedSession, SessionChunk } from '../events/session';
import { checkLimits } from './limits';
import { Redactor } from './redact';

export const FORMAT = 'session-companion-events';
export const VERSION = 1;
const LINES_PER_BLOB = 2_000;

export interface Exportable {
  sessions: InspectedSession[];
  /** How many there are, to refuse too many before any is read. */
  events: number;
  /** Sorted by their first events. */
  parts: AsyncIterable<SessionChunk> | Iterable<SessionChunk>;
}

export interface Exported {
  file: Blob;
  events: number;
  /** For a redacted file: each field that was kept, with some of its values. */
  kept?: Map<string, Set<string>>;
}

function headerOf(sessions: InspectedSession[], redacted: boolean): object {
  const positions = new Map(sessions.map(({ key }, position) => [key, position]));
  const listed = sessions.map((session, position) => ({
    kind: session.kind,
    title: redacted ? `Session ${position + 1}` : session.title,
    evicted: session.evicted,
    lost: session.lost,
    id: redacted ? undefined : session.id,
    parent: positions.get(session.parentKey ?? ''),
    endsInGap: session.endsInGap || undefined,
    missed: session.missed,
  }));
  return { format: FORMAT, version: VERSION, redacted, sessions: listed };
}

/**
 * JSON Lines: a header, then each event with the position of its session. It awaits nothing but
 * `parts`, and moves the text into blobs as it goes, which the browser can keep on disk.
 */
export async function exportEvents(from: Exportable, redacted: boolean): Promise<Exported> {
  checkLimits(from.events, 0);
  const positions = new Map(from.sessions.map((session, position) => [session, position]));
  const redactor = redacted ? new Redactor() : undefined;
  const lines = [JSON.stringify(headerOf(from.sessions, redacted))];
  const blobs: Blob[] = [];
  let [events, bytes] = [0, 0];
  function flush(): void {
    const blob = new Blob([lines.splice(0).join('\n'), '\n']);
    blobs.push(blob);
    bytes += blob.size;
    checkLimits(events, bytes);
  }
  const interleaver = new Interleaver(({ session, chunk }, offset) => {
    const event = eventAt(chunk, offset);
    const written = redactor?.redact(event, session.decoder) ?? event;
    if (lines.length === LINES_PER_BLOB) flush();
    lines.push(JSON.stringify({ session: positions.get(session), ...written }));
    events++;
  });
  for await (const part of from.parts) interleaver.add(part);
  interleaver.flush();
  flush();
  return { file: new Blob(blobs), events, kept: redactor?.kept };
}
