import type { JsonRecord } from '@/lib/model/json';
import type { LoggedEvent } from '@/lib/model/logged-event';

export interface BadLine {
  line: number;
  /** Where the damage spans several lines. */
  lastLine?: number;
  reason: string;
  /** It is what remains of an object, and not stray text. */
  wasObject?: boolean;
}

/** A frame of an event stream. */
export interface FoundFrame {
  line: number;
  event: LoggedEvent;
}

/** A JSON object, which need not be an event at all. */
export interface FoundObject {
  line: number;
  json: JsonRecord;
  text: string;
}

export type Entry = FoundFrame | FoundObject | BadLine;

/** As "Line 7: not valid JSON." */
export function describeBadLine({ line, lastLine = line, reason }: BadLine): string {
  return `${lastLine > line ? `Lines ${line} to ${lastLine}` : `Line ${line}`}: ${reason}.`;
}

export function objectsIn(entries: Entry[]): JsonRecord[] {
  return entries.flatMap((entry) => ('json' in entry ? [entry.json] : []));
}
