import type { DecodedEvent, Decoder } from '@/lib/model/decoder';
import {
  type Frame,
  type GapCause,
  isGap,
  type LoggedEvent,
  readableData,
} from '@/lib/model/logged-event';
import { count, oneLine } from '@/lib/model/text';

const GAPS = new Map<GapCause | string, string>([
  ['log-off', 'Events are missing here: the log was off'],
  ['cleared', 'Earlier events are missing: they were removed from the log'],
  ['full', 'Events are missing here: they could not be stored'],
  ['unreadable', 'Events are missing here: the agent’s record is unreadable'],
  ['evicted', 'Earlier events are missing: they were evicted, or do not fit in the log'],
  ['unread', 'Earlier events are missing: the agent’s record was not read to its start'],
]);
const NOT_CONNECTED = 'Events may be missing here: the extension was not connected';

export function evictionText(events: number): string {
  return `${count(events, 'earlier event')} evicted to keep within limits`;
}

/** JSON nested past the stack's depth makes any decoder throw, and must cost only its own row. */
function describeFrame(frame: Frame, decoder: Decoder): DecodedEvent {
  try {
    return decoder.decode(frame);
  } catch {
    const type = frame.name ?? 'message';
    return { type, family: 'custom', summary: oneLine(frame.data), flaw: 'unknown-type' };
  }
}

/** Describes any row of the log: a server's frame, or one of our own. */
export function describeEvent(event: LoggedEvent, decoder: Decoder): DecodedEvent {
  const { origin, name = '', data } = event;
  switch (origin) {
    case 'reconnect':
      if (isGap(event))
        return { type: 'Gap', family: 'run', summary: GAPS.get(data) ?? NOT_CONNECTED };
      return { type: 'Reconnect', family: 'run', summary: 'The stream was opened again' };
    case 'sent':
      return { type: 'Sent', family: 'request', summary: oneLine(`${name} ${data}`, 200) };
    case 'reply':
      return { type: 'Reply', family: 'request', summary: oneLine(`${name} ${data}`, 200) };
  }
  if (event.cutFrom === undefined) return describeFrame(event, decoder);
  // What the cut broke is not the server's fault, and half a file would make a false diff.
  const decoded = describeFrame({ ...event, data: readableData(event) }, decoder);
  return { ...decoded, flaw: undefined, changes: undefined };
}
