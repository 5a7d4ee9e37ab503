import type { ListedRequest } from '@/lib/browser/protocol';

/** A place in the stack of cards. */
export interface Slot {
  waiting: ListedRequest;
  /** Its request no longer waits, and it only holds the place. */
  isVacant?: boolean;
}

/** Keeps every card where it is: departures leave their place, and arrivals join the end. */
export function holdPlaces(before: Slot[], waiting: ListedRequest[]): Slot[] {
  const slots = new Map<string, Slot>();
  for (const slot of before) slots.set(slot.waiting.key, { ...slot, isVacant: true });
  for (const item of waiting) {
    const place = item.replaces && slots.has(item.replaces) ? item.replaces : item.key;
    slots.set(place, { waiting: item });
  }
  return [...slots.values()];
}

/** The approvals of one step share a key. Any other request has one of its own. */
export function stepKey({ key, connectionId, request }: ListedRequest): string {
  const { kind, sessionId, stepId } = request;
  return kind === 'approval' && stepId ? JSON.stringify([connectionId, sessionId, stepId]) : key;
}

/** Oldest first, with the rest of each step brought up beside its first request. */
export function inStepOrder(waiting: ListedRequest[]): ListedRequest[][] {
  return [...Map.groupBy(waiting, stepKey).values()];
}
