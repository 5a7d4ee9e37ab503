import { hash } from '@/lib/model/hash';
import type { RequestSource } from '@/lib/model/inbox';
import type { SessionRef } from '@/lib/model/session';
import type { AlertSettings, Settings, Sound } from '@/lib/model/settings';
import type { Inbox } from '../inbox';
import type { Alert } from './alert-text';

/** More alerts than `size` within the window become one summary. */
export const BURST = { size: 3, windowMs: 3_000 };
/** How long after their last sign at a terminal a person is taken to be watching it still. */
export const ATTENDED_MS = 15_000;
/** Chrome refuses a notification whose id is longer than 500 characters. */
const MAX_ID_LENGTH = 400;

/** The system's notifications. */
export interface Notifier {
  /** Draws attention, replacing any alert with that id. */
  show(id: string, alert: Alert): void;
  /** Rewords an alert that is still there, without drawing attention. */
  update(id: string, alert: Alert): void;
  clear(id: string): void;
}

/** Whether the user asked for quiet: everywhere, on this server, or for this session's tree. */
export function isMuted(settings: Settings, inbox: Inbox, ref: SessionRef): boolean {
  const { pausedUntil, mutedSessions } = settings.alerts;
  return (
    Date.now() < pausedUntil ||
    settings.connections.some(({ id, muted }) => muted && id === ref.connectionId) ||
    (mutedSessions.length > 0 && inbox.lineage(ref).some((key) => mutedSessions.includes(key)))
  );
}

/** True if the person saw in the session's own terminal what happened at `time`. */
export function wasAtTerminal({ attendedAt }: RequestSource, time: number): boolean {
  if (!attendedAt) return false;
  // A sign from the future was dated before the clock was set back.
  return attendedAt > time - ATTENDED_MS && attendedAt < Date.now() + ATTENDED_MS;
}

export function withSound(alert: Alert, sound: Sound | undefined, settings: AlertSettings): Alert {
  return settings.sound ? { ...alert, sound } : alert;
}

export function notificationId(key: string): string {
  return key.length > MAX_ID_LENGTH ? hash(key) : key;
}
