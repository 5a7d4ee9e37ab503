import type { Backend, Host } from '@/lib/model/backend';
import type { EventSink } from '@/lib/model/event-sink';
import type { Decision } from '@/lib/model/inbox';

/** What the inbox needs from the browser. */
export interface Surroundings extends Pick<Host, 'fetch' | 'postFromTab' | 'isDormant'> {
  backends: ReadonlyMap<string, Backend>;
  log: EventSink;
  /** `requests` covers the count and the servers' status, and comes before any timer could. */
  onChange(what: 'requests' | 'sessions'): void;
  /** These requests are settled for good. */
  onSettled(decisions: Decision[]): void;
}
