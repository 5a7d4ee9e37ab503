import type { JSX } from 'preact';
import { roughDuration } from '@/lib/model/text';
import { now } from './clock';

/** A component of its own, so that each tick redraws nothing else. */
export function Elapsed({ since }: { since: number }): JSX.Element {
  return <>{roughDuration(now.value - since)}</>;
}
