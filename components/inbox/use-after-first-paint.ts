import { useEffect, useState } from 'preact/hooks';

/** Turns true once the page has been drawn with `ready` true. What can wait, waits for this. */
export function useAfterFirstPaint(ready: boolean): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => setPainted(ready), [ready]);
  return painted;
}
