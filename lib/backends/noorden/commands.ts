import type { SendResult } from '@/lib/model/request';
import type { Command, CommandCall } from '@/lib/model/session';
import type { Feed } from './feed';
import { type Post, type PostedEvent, textBlocks } from './post';

export const SEND: Command = { id: 'send', label: 'Send message', takesText: true };

export const STOP: Command = {
  id: 'stop',
  label: 'Stop',
  needsConfirmation: true,
  consequence: 'Interrupts the current work, and withdraws whatever it waits for.',
};

function eventFor({ commandId, text, attemptId }: CommandCall): PostedEvent | undefined {
  if (commandId === STOP.id) return { type: 'user.interrupt', idempotencyKey: `int-${attemptId}` };
  const message = text?.trim();
  if (commandId !== SEND.id || !message) return undefined;
  return { type: 'user.message', content: textBlocks(message), idempotencyKey: `msg-${attemptId}` };
}

export async function sendCommand(post: Post, feed: Feed, call: CommandCall): Promise<SendResult> {
  const event = eventFor(call);
  if (!event) return { status: 'failed', message: 'There is nothing to send.' };
  const { fate, failure } = await post(feed, event);
  if (fate !== 'accepted' && !feed.keys.includes(event.idempotencyKey)) {
    return { status: 'failed', message: failure };
  }
  return { status: 'done', message: call.commandId === STOP.id ? 'Asked to stop.' : 'Sent.' };
}
