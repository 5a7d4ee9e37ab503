import type { LoggedEvent } from '@/lib/model/logged-event';

export interface BadLine {
  line: number;
  reason: string;
}

export interface FoundEvent {
  line: number;
  event: LoggedEvent;
  /** A position in an export's header. Other formats have none. */
  session?: number;
  /** It was a bare JSON object, which need not be an event at all. */
  isBare?: boolean;
}

export type Entry = FoundEvent | BadLine;
