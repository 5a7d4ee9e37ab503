import type { Delivery } from '@/lib/model/delivery';
import type { SendResult } from '@/lib/model/request';
import type { Doubt, Order } from '@/lib/model/saved-turns';
import type { CommandCall } from '@/lib/model/session';

/** By command id, where the driver has no words of its own. */
const DONE = new Map([
  ['stop', 'Asked to stop.'],
  ['remove', 'Removed from the queue.'],
]);

export type OrderEvent =
  /** The command is about to leave. */
  | { type: 'post'; doubt: Doubt }
  | { type: 'arrive'; message?: string }
  /** `doubt` is left if this attempt, or an earlier one, may still have arrived. */
  | { type: 'fail'; message: string; doubt?: Doubt }
  | { type: 'restart' };

/** The one way that an `Order` changes. An order that is done stays done. */
export function nextOrder(order: Order, event: OrderEvent): Order {
  if (order.phase === 'done') return order;
  const { sessionId, call, gestureId, turnKey, isPast } = order;
  const given = { sessionId, call, gestureId, turnKey, isPast };
  const doubt = doubtOf(order);
  switch (event.type) {
    case 'post':
      return { ...given, phase: 'sending', doubt: event.doubt };
    case 'arrive':
      return { ...given, phase: 'done', message: event.message ?? doneText(call) };
    case 'fail':
      return event.doubt
        ? { ...given, phase: 'unconfirmed', doubt: event.doubt, message: event.message }
        : { ...given, phase: 'failed', message: event.message };
    case 'restart': {
      if (order.phase !== 'sending') return order;
      const when = doubt ? 'while sending, so this may or may not have arrived' : 'before sending';
      return nextOrder(order, { type: 'fail', message: `The extension restarted ${when}.`, doubt });
    }
  }
}

export function doubtOf(order: Order): Doubt | undefined {
  return 'doubt' in order ? order.doubt : undefined;
}

/** Whether a new call asks for the same as an earlier order, and so must not take effect twice. */
export function repeats(order: Order, call: CommandCall): boolean {
  const { text, commandId, messageId } = order.call;
  const isSame =
    text === undefined
      ? call.text === undefined && call.commandId === commandId && call.messageId === messageId
      : call.text?.trim() === text.trim();
  if (!isSame || order.phase === 'failed') return false;
  const isSameGesture = call.attemptId === order.gestureId;
  if (order.phase === 'done') return isSameGesture && !order.isPast;
  // The same words for a later turn are a new message, unless they are the very draft that was sent.
  return !order.isPast || (isSameGesture && text !== undefined);
}

/** Undefined while the order is on its way. */
export function resultOf(order: Order): SendResult | undefined {
  if (order.phase === 'sending') return undefined;
  const status = order.phase === 'unconfirmed' ? 'unknown' : order.phase;
  return { status, message: order.message };
}

export function failureOf({ message }: Delivery): string {
  return message ?? 'It was not taken.';
}

function doneText({ commandId, text }: CommandCall): string {
  return DONE.get(commandId) ?? (text === undefined ? 'Done.' : 'Sent.');
}
