import { useEffect, useState } from 'preact/hooks';

const AT_MOST_MS = 100;

/** Turns true once the page has been drawn with `ready` true. What can wait, waits for this. */
export function useAfterFirstPaint(ready: boolean): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => {
    if (ready) requestIdleCallback(() => setPainted(true), { timeout: AT_MOST_MS });
  }, [ready]);
  return painted;
}
