import type { Connection, Problem } from '@/lib/model/connection';
import type { ConnectionView, Offer, SessionView, WaitingRequest } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import type { CommandCall, SessionRef } from '@/lib/model/session';

/** What pages may ask of the background. */
export interface BackgroundCalls {
  answer(key: string, answer: Answer): Promise<SendResult>;
  command(session: SessionRef, call: CommandCall): Promise<SendResult>;
  /** Takes session keys. */
  markRead(keys: string[]): Promise<void>;
  /** Resolves to null if all is well. */
  testConnection(connection: Connection, secret: string): Promise<Problem | null>;
  findOffers(): Promise<Offer[]>;
  /** Checks every server now. */
  refresh(): Promise<void>;
  /** Resolves to what went wrong, or null. */
  sendTestNotification(): Promise<string | null>;
}

export type BackgroundCall = {
  [Name in keyof BackgroundCalls]: { name: Name; args: Parameters<BackgroundCalls[Name]> };
}[keyof BackgroundCalls];

export const INBOX_PORT = 'inbox';

/** What an open page tells the background about itself, on connecting and on every change. */
export interface Interest {
  /** The waiting requests are in front of the person, so they need no alert. */
  showsRequests: boolean;
  /** The list of sessions is only sent to pages that want it. */
  wantsSessions: boolean;
  inspecting: SessionRef[];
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
  waiting: Patch<WaitingRequest>;
  sessions?: Patch<SessionView>;
  /** The key of the request that a clicked notification leads to. Sent once. */
  reveal?: string;
}
