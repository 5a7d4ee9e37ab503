import { useEffect, useState } from 'preact/hooks';

/** Drawing more rows than this in one task, or colouring them, would stall the page. */
export const ROWS_PER_TASK = 100;

/** A count, and a function that raises it. It rises by at most `step` between two paints. */
export function useGradualCount(first: number, step: number): [number, (more: number) => void] {
  const [{ count, target }, setState] = useState({ count: first, target: first });
  const add = (more: number): void =>
    setState((now) => ({
      count: Math.min(now.count + step, now.target + more),
      target: now.target + more,
    }));
  useEffect(() => {
    if (count < target) add(0);
  }, [count, target]);
  return [count, add];
}
