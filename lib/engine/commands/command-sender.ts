import type { Delivery } from '@/lib/model/delivery';
import type { SendResult } from '@/lib/model/request';
import type { Doubt, Order } from '@/lib/model/saved-turns';
import type { CommandCall } from '@/lib/model/session';
import { REPLY_TIMEOUT_MS } from '@/lib/stream/http';
import type { MessageSearch } from '../driver';
import { doubtOf, failureOf, nextOrder, type OrderEvent, repeats, resultOf } from './order';

const MAX_ORDERS = 100;
const UNDER_WAY: SendResult = { status: 'failed', message: 'It is already on its way.' };
const MAY_ARRIVE = 'It may still arrive. Sending it again will not deliver it twice.';
const CANNOT_TELL =
  'It may have arrived, and the server cannot tell, so it was not sent again. To send it anyway, change its text.';
/** The position of a session whose messages could not be read before the first attempt. */
const UNKNOWN_POSITION = '';

/** The connection's driver, whichever that is when the call is made. */
export interface CommandChannel {
  deliver(sessionId: string, call: CommandCall): Promise<Delivery>;
  /** Resolves to undefined if the server drops repeats itself. */
  findMessage(sessionId: string, text: string, after?: string): Promise<MessageSearch | undefined>;
}

export interface CommandEvents {
  onChange(): void;
  /** The orders must be saved now, because one is about to leave. */
  beforeSending(): void;
  onArrived(order: Order): void;
}

const waitUntil = (time: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, Math.min(time - Date.now(), 2 * REPLY_TIMEOUT_MS)));

/** Sends each reply or other command once, and finds out what became of it. */
export class CommandSender {
  /** By the `attemptId` of their calls, oldest first. */
  readonly #orders = new Map<string, Order>();

  constructor(
    private readonly channel: CommandChannel,
    private readonly events: CommandEvents,
    saved: Order[] = [],
  ) {
    for (const order of saved) {
      this.#orders.set(order.call.attemptId, nextOrder(order, { type: 'restart' }));
      void this.#confirmLater(order);
    }
  }

  /** The session's last order, until the session moves on. */
  latest(sessionId: string): Order | undefined {
    return this.save().findLast((order) => order.sessionId === sessionId && !order.isPast);
  }

  replyTo(turnKey: string): Order | undefined {
    return this.save().findLast((order) => order.turnKey === turnKey);
  }

  wasSent(sessionId: string, text: string): boolean {
    return this.save().some(
      (order) => order.sessionId === sessionId && order.call.text?.trim() === text.trim(),
    );
  }

  /** Takes back the results of a session's orders, or of those without text, since it has moved on. */
  expire(sessionId: string, which: 'all' | 'controls'): void {
    for (const [id, order] of this.#orders) {
      if (order.sessionId !== sessionId || order.isPast) continue;
      if (which === 'controls' && order.call.text !== undefined) continue;
      if (order.phase === 'done' || order.phase === 'failed') this.#orders.delete(id);
      else this.#orders.set(id, { ...order, isPast: true });
      this.events.onChange();
    }
  }

  async send(sessionId: string, given: CommandCall, turnKey?: string): Promise<SendResult> {
    const own = this.save().filter((order) => order.sessionId === sessionId);
    const earlier = own.findLast((order) => repeats(order, given));
    if (earlier && earlier.phase !== 'unconfirmed') return resultOf(earlier) ?? UNDER_WAY;
    if (turnKey && this.replyTo(turnKey)?.phase === 'sending') return UNDER_WAY;

    // A server may drop an id that it has seen, so only a retry reuses one.
    const call = { ...given, attemptId: earlier?.call.attemptId ?? crypto.randomUUID() };
    const identity = { sessionId, call, gestureId: given.attemptId, turnKey };
    const order: Order = { ...identity, phase: 'sending', doubt: earlier?.doubt };
    this.#orders.delete(call.attemptId);
    this.#orders.set(call.attemptId, order);
    for (const id of [...this.#orders.keys()].slice(0, -MAX_ORDERS)) this.#orders.delete(id);
    this.events.onChange();

    const finished = this.#advance(order, await this.#attempt(order));
    void this.#confirmLater(finished);
    return resultOf(finished) ?? UNDER_WAY;
  }

  save(): Order[] {
    return [...this.#orders.values()];
  }

  async #attempt(order: Order): Promise<OrderEvent> {
    const earlier = doubtOf(order);
    if (earlier?.position !== undefined) {
      let hasArrived = await this.#hasArrived(order, earlier);
      if (hasArrived === false && Date.now() < earlier.until) {
        await waitUntil(earlier.until);
        hasArrived = await this.#hasArrived(order, earlier);
      }
      if (hasArrived) return { type: 'arrive' };
      if (hasArrived === undefined) return { type: 'fail', message: CANNOT_TELL, doubt: earlier };
    }

    const position = earlier ? earlier.position : await this.#positionBefore(order);
    const sentAt = Date.now();
    this.#advance(order, {
      type: 'post',
      doubt: { position, until: sentAt + 2 * REPLY_TIMEOUT_MS },
    });
    this.events.beforeSending();
    const delivery = await this.channel.deliver(order.sessionId, order.call);
    if (delivery.result === 'accepted') return { type: 'arrive', message: delivery.message };
    if (delivery.result !== 'unknown') {
      const rider = earlier ? ' Your earlier attempt may still arrive.' : '';
      return { type: 'fail', message: failureOf(delivery) + rider, doubt: earlier };
    }
    // A server that was slow to reply may be slow to act, so it gets as long again.
    const doubt = { position, until: Date.now() + (Date.now() - sentAt) };
    if (await this.#hasArrived(order, doubt)) return { type: 'arrive' };
    return { type: 'fail', message: `${delivery.message} ${MAY_ARRIVE}`, doubt };
  }

  async #positionBefore({ sessionId, call }: Order): Promise<string | undefined> {
    if (call.text === undefined) return undefined;
    // A history that is too long to read must not keep the message from going.
    return this.channel.findMessage(sessionId, call.text).then(
      (search) => search?.position,
      () => UNKNOWN_POSITION,
    );
  }

  /** Undefined if the server's record cannot tell. */
  async #hasArrived({ sessionId, call }: Order, { position }: Doubt): Promise<boolean | undefined> {
    if (call.text === undefined || position === undefined) return undefined;
    const search = await this.channel.findMessage(sessionId, call.text, position).catch(() => {});
    // Without a position, a message with these words may be an older one.
    return search?.isFound && position === UNKNOWN_POSITION ? undefined : search?.isFound;
  }

  /** Looks for an unconfirmed message once more, when it can no longer be on its way. */
  async #confirmLater(order: Order): Promise<void> {
    const doubt = doubtOf(order);
    if (doubt?.position === undefined) return;
    await waitUntil(doubt.until);
    if (await this.#hasArrived(order, doubt)) this.#advance(order, { type: 'arrive' });
  }

  #advance(order: Order, event: OrderEvent): Order {
    const before = this.#orders.get(order.call.attemptId) ?? order;
    const after = nextOrder(before, event);
    this.#orders.set(order.call.attemptId, after);
    if (after.phase === 'done' && before.phase !== 'done') this.events.onArrived(after);
    this.events.onChange();
    return after;
  }
}
