import type { Delivery } from '@/lib/model/delivery';

/** An answer or a command was turned down, and changed nothing. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** After any other error, the agent may have acted. */
export function failedDelivery(error: unknown): Delivery {
  return { result: error instanceof Refusal ? 'refused' : 'unknown', message: messageOf(error) };
}
