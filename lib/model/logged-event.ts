/** One server-sent event, exactly as it came. */
export interface Frame {
  id?: string;
  name?: string;
  data: string;
}

/**
 * `live` and `replay` frames come from the server. `sent` is what we posted (`name` holds method
 * and path) and `reply` what came back (`name` holds the status, or is `failed`). A `reconnect`
 * has no data: it marks where a stream was opened again.
 */
export type EventOrigin = 'live' | 'replay' | 'sent' | 'reply' | 'reconnect';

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
