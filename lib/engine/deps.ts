import type { EventSink } from '@/lib/model/event-sink';
import type { Fetch } from '@/lib/stream/http';
import type { PostFromTab } from './transport/post';
import type { StreamPool } from './transport/stream-pool';

/** `requests` covers the count and the status, and is urgent. */
export type Change = 'requests' | 'sessions';

/** What the engine needs from the program that it runs in. */
export interface EngineDeps {
  fetch: Fetch;
  postFromTab: PostFromTab;
  log: EventSink;
  pool: StreamPool;
  /** The keys of requests that the person put away, where a server has no way to refuse them. */
  dismissed: { has(key: string): boolean; add(key: string): void };
  /** True when nothing has run for long. Polling then stops, and `refresh` comes every 30 s. */
  isDormant(): boolean;
  /** True while an inbox is visible, and someone is at the computer. */
  isLooking(): boolean;
  onChange(change: Change): void;
  /** Saves the requests now, because an answer is about to leave. */
  saveRequests(): void;
  /** Saves the turns and their orders now, because a command is about to leave. */
  saveTurns(): void;
  saveSecret(connectionId: string, secret: string): Promise<void>;
}
