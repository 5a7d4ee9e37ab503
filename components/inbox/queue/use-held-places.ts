import { useRef } from 'preact/hooks';
import type { ListedRequest } from '@/lib/browser/protocol';
import { answeredHere } from '../../requests/send-answer';
import { holdPlaces, type Slot } from './slots';

/** The slots to draw. While the pointer is over them, no card moves up under it. */
export function useHeldPlaces(waiting: ListedRequest[], isPointed: boolean): Slot[] {
  const drawn = useRef<Slot[]>([]);
  const held = holdPlaces(isPointed && waiting.length > 0 ? drawn.current : [], waiting);
  // After their own answer, the person expects the next card to come up.
  const wasAnswered = held.some((slot) => slot.isVacant && answeredHere.has(slot.waiting.key));
  drawn.current = wasAnswered ? holdPlaces([], waiting) : held;
  return drawn.current;
}
