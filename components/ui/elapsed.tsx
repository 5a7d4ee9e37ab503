import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { roughDuration } from '@/lib/model/text';

const SECOND_MS = 1_000;
const MINUTE_MS = 60_000;

/** An age, redrawn on the clock's whole seconds and then minutes, so that many share one wake-up. */
export function Elapsed({ since }: { since: number }): JSX.Element {
  const [ticks, setTicks] = useState(0);
  const age = Date.now() - since;

  useEffect(() => {
    const period = age < MINUTE_MS ? SECOND_MS : MINUTE_MS;
    const timer = setTimeout(() => setTicks(ticks + 1), period - (Date.now() % period));
    return () => clearTimeout(timer);
  }, [ticks, since]);

  return <>{roughDuration(age)}</>;
}
