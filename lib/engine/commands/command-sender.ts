import type { CommandReport } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import type { CommandCall } from '@/lib/model/session';
import type { Delivery } from '../driver';

interface Order extends CommandReport {
  call: CommandCall;
}

/** Sends replies and other commands, and remembers how each session's last one fared. */
export class CommandSender {
  readonly #latest = new Map<string, Order>();

  constructor(
    private readonly deliver: (sessionId: string, call: CommandCall) => Promise<Delivery>,
    private readonly onChange: () => void,
  ) {}

  latest(sessionId: string): Order | undefined {
    return this.#latest.get(sessionId);
  }

  forget(sessionId: string): void {
    this.#latest.delete(sessionId);
  }

  async send(sessionId: string, call: CommandCall): Promise<SendResult> {
    const { commandId } = call;
    this.#latest.set(sessionId, { commandId, call });
    this.onChange();
    const result = resultOf(await this.deliver(sessionId, call), 'Sent.');
    this.#latest.set(sessionId, { commandId, call, result });
    this.onChange();
    return result;
  }
}

export function resultOf({ result, message }: Delivery, done: string): SendResult {
  if (result === 'accepted') return { status: 'done', message: message ?? done };
  return {
    status: result === 'unknown' ? 'unknown' : 'failed',
    message: message ?? 'It was not taken.',
  };
}
