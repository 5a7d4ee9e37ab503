import type { DriverContext } from '@/lib/engine/driver';
import type { Delivery } from '@/lib/model/delivery';
import type { Command, CommandCall } from '@/lib/model/session';
import { type Api, type PostedEvent, textBlocks } from './api';
import type { SessionLog } from './events/session-log';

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

export async function sendCommand(
  api: Api,
  context: DriverContext,
  log: SessionLog,
  readLog: () => Promise<unknown>,
  call: CommandCall,
): Promise<Delivery> {
  const event = eventFor(call);
  if (!event) return { result: 'not-sent', message: 'There is nothing to send.' };
  const delivery = await api.post(context, log.id, event);
  // The log shows whether a post with no reply arrived. If it cannot be read, that stays unknown.
  await readLog().catch(() => undefined);
  if (delivery.result !== 'accepted' && !log.keys.includes(event.idempotencyKey)) return delivery;
  return { result: 'accepted', message: call.commandId === STOP.id ? 'Asked to stop.' : 'Sent.' };
}
