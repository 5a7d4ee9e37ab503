import type { SessionRef } from '@/lib/model/session';
import type { Settings } from '@/lib/model/settings';
import type { Inbox } from '../inbox';
import type { Alert } from './alert-text';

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
