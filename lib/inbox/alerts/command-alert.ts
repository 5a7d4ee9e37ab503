import { sessionKey } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import type { SessionRef } from '@/lib/model/session';
import { type Notifier, notificationId } from './notifier';

const PREFIX = 'unsent:';

/** Tells the person that a reply or a command went wrong, when no page is there to say so. */
export function reportCommand(
  notifier: Notifier,
  session: SessionRef,
  noun: 'reply' | 'message' | 'command',
  result: SendResult,
): void {
  if (result.status === 'done') return;
  const title = `Your ${noun} ${result.status === 'unknown' ? 'was not confirmed' : 'did not arrive'}`;
  notifier.show(commandAlertId(session), {
    title,
    message: result.message,
    buttons: [],
    sticky: true,
  });
}

export function commandAlertId(session: SessionRef): string {
  return notificationId(PREFIX + sessionKey(session));
}
