import { closeCutJson } from './cut-json';

/** One server-sent event, exactly as it came. */
export interface Frame {
  id?: string;
  name?: string;
  data: string;
}

/** The log stores an origin as its position here. */
export const ORIGINS = ['live', 'replay', 'sent', 'reply', 'reconnect'] as const;

/**
 * `live` and `replay` frames come from the server. `sent` is what we posted (`name` holds method
 * and path) and `reply` what came back (`name` holds the status, or is `failed`). A `reconnect`
 * marks where a stream was opened again or, if it is named `GAP`, where events are missing.
 */
export type EventOrigin = (typeof ORIGINS)[number];

export interface LoggedEvent extends Frame {
  origin: EventOrigin;
  /** When it reached us. A replayed event has none. */
  at?: number;
  /** The server's position in this session. The log drops what it holds already. */
  seq?: number;
  /** The length of `data` before the log cut it. */
  cutFrom?: number;
}

/** Stands in for a session's id on events that concern the whole server. */
export const SERVER_EVENTS = '';

export const GAP = 'gap';

/**
 * Why the log lacks events. It is a gap's data, which is empty if we never heard them. The last
 * three are of an agent's own record: it is damaged, too long for the log, or was not read to its start.
 */
export type GapCause = 'log-off' | 'cleared' | 'full' | 'unreadable' | 'evicted' | 'unread';

/** The data with which the engine reports the gap of a session that began before its stream did. */
export const BEGAN_UNHEARD = 'began-unheard';

export const MAX_EVENT_CHARACTERS = 2 ** 20;

/** Changes the event. */
export function cutToLimit(event: LoggedEvent): LoggedEvent {
  if (event.data.length > MAX_EVENT_CHARACTERS) {
    event.cutFrom = event.data.length;
    event.data = event.data.slice(0, MAX_EVENT_CHARACTERS);
  }
  return event;
}

/** An event's data, as JSON that parses if the log's cut is all that is wrong with it. */
export function readableData({ data, cutFrom }: LoggedEvent): string {
  return cutFrom === undefined ? data : closeCutJson(data);
}

export function gapEvent(cause: GapCause): LoggedEvent {
  return { origin: 'reconnect', name: GAP, data: cause };
}

export function isGap({ origin, name }: LoggedEvent): boolean {
  return origin === 'reconnect' && name === GAP;
}
