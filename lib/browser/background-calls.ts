import type { Connection, Problem } from '@/lib/model/connection';
import type { Offer } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import type { CommandCall, SessionRef } from '@/lib/model/session';
import type { WorkResult } from '@/lib/model/turn-work';

export const TEST_NOTIFICATION_ID = 'test';

/** The connection that was added or renewed, or why there is none. */
export type PairingResult = { id: string; name: string; renewed: boolean } | { error: string };

/** What pages may ask of the background. */
export interface BackgroundCalls {
  answer(key: string, answer: Answer): Promise<SendResult>;
  /** Takes a turn's key. The same text is delivered once, however often it is sent. */
  reply(key: string, text: string): Promise<SendResult>;
  /** Takes a turn's key. */
  readWork(key: string): Promise<WorkResult>;
  goToTerminal(session: SessionRef): Promise<SendResult>;
  command(session: SessionRef, call: CommandCall): Promise<SendResult>;
  /** Takes session keys. */
  markRead(keys: string[]): Promise<void>;
  /** Takes the key of a turn that ended. */
  dismissTurn(key: string): Promise<void>;
  /** Resolves to null if all is well. */
  testConnection(connection: Connection, secret: string): Promise<Problem | null>;
  /** Redeems a pairing link and saves the connection. The host's permission must be granted. */
  pair(kind: string, link: string): Promise<PairingResult>;
  findOffers(): Promise<Offer[]>;
  /** Checks every server now. */
  refresh(): Promise<void>;
  /** Resolves to what went wrong, or null. */
  sendTestNotification(): Promise<string | null>;
}

export type BackgroundCall = {
  [Name in keyof BackgroundCalls]: { name: Name; args: Parameters<BackgroundCalls[Name]> };
}[keyof BackgroundCalls];
