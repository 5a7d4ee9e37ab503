import { useEffect, useState } from 'preact/hooks';
import { call } from '@/lib/browser/page/inbox-client';
import type { EndedTurn } from '@/lib/model/inbox';
import { type Review, reviewOf } from './review';

export type ReviewState =
  { phase: 'reading' } | { phase: 'failed'; error: string } | { phase: 'read'; review: Review };

async function read(key: string): Promise<ReviewState> {
  const result = await call('readWork', key).catch(() => ({ error: 'The extension restarted.' }));
  if ('error' in result) return { phase: 'failed', error: result.error };
  return { phase: 'read', review: await reviewOf(result.work) };
}

/** Reads a turn's work once it `isWanted`. Also gives the function that reads it again. */
export function useReview(turn: EndedTurn, isWanted = true): [ReviewState, () => void] {
  const [state, setState] = useState<ReviewState>({ phase: 'reading' });
  const [attempts, setAttempts] = useState(0);

  // A sub-agent that ends in the background may have changed more.
  useEffect(() => {
    let isCurrent = true;
    if (isWanted) void read(turn.key).then((next) => isCurrent && setState(next));
    return () => {
      isCurrent = false;
    };
  }, [isWanted, attempts, turn.stillRunning.length]);

  function retry(): void {
    setState({ phase: 'reading' });
    setAttempts(attempts + 1);
  }

  return [state, retry];
}
