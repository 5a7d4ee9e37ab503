import type { WaitingRequest } from '@/lib/model/inbox';

/** A place in the queue. Without `waiting`, it holds the place of a card that has gone. */
export interface Slot {
  key: string;
  waiting?: WaitingRequest;
}

/** Keeps every card where it is: departures leave a gap, and arrivals join the end. */
export function holdPlaces(before: Slot[], waiting: WaitingRequest[]): Slot[] {
  const byKey = new Map(waiting.map((item) => [item.key, item]));
  const keys = new Set([...before.map(({ key }) => key), ...byKey.keys()]);
  return [...keys].map((key) => ({ key, waiting: byKey.get(key) }));
}
