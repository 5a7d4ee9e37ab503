import type { ConnectionView, EndedTurn, SessionView, WaitingRequest } from '@/lib/model/inbox';
import type { SessionRef } from '@/lib/model/session';

export const INBOX_PORT = 'inbox';

/** What an open page tells the background about itself, on connecting and on every change. */
export interface Interest {
  /** The waiting requests are in front of the person, so they need no alert. */
  showsRequests: boolean;
  /** The page is a visible inbox, and someone is at the computer. */
  isLooking: boolean;
  /** The list of sessions is only sent to pages that want it. */
  wantsSessions: boolean;
  inspecting: SessionRef[];
  /** The keys of the abridged requests whose cards have come into view. */
  wantsWhole: string[];
}

export interface ListedRequest extends WaitingRequest {
  /** It is large, and only enough for its row and its buttons was sent. */
  abridged?: boolean;
}

/** Only what changed travels: one request can hold a file of several megabytes. */
export interface Patch<Item> {
  /** Forget what came before. */
  reset: boolean;
  put: Item[];
  remove: string[];
}

export interface InboxUpdate {
  connections: ConnectionView[];
  /** Why the stored settings cannot be used. */
  settingsProblem?: string;
  waiting: Patch<ListedRequest>;
  turns: Patch<EndedTurn>;
  sessions?: Patch<SessionView>;
  /** The key of the request that a clicked notification leads to. Sent once. */
  reveal?: string;
}
